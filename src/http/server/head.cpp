#include "http/server/head.h"

#include <algorithm>
#include <optional>

#include <httplib.h>
#include <strings.h>

#include "base/text.h"

namespace ergoguard::http {
namespace {

// Removes the text up to `separator`, and the separator.
std::string_view cutAt(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

// Nothing for a line with a bare CR or LF.
std::optional<std::string_view> cutLine(std::string_view& text) {
  const std::string_view line = cutAt(text, '\n');
  if (line.empty() || line.find('\r') != line.size() - 1) return std::nullopt;
  return line.substr(0, line.size() - 1);
}

bool isWord(std::string_view text, std::string_view word) {
  return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
}

bool isToken(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

tl::unexpected<Refusal> malformed() { return refused(Refusal::Reason::Http, "the request is not valid HTTP/1.1"); }

tl::expected<void, Refusal> heedHeader(std::string_view name, std::string_view value, Head& head) {
  using enum Refusal::Reason;
  // The API server neither chunks nor compresses, and either would hide a body's size until it is in memory.
  if (isWord(name, "Transfer-Encoding")) {
    return refused(Length, "Transfer-Encoding is not supported; send a Content-Length");
  }
  if (isWord(name, "Content-Encoding") && !isWord(trim(value), "identity")) {
    return refused(Encoding, "Content-Encoding is not supported; send the body as it is");
  }
  if (isWord(name, "Connection") && isWord(trim(value), "close")) head.isLast = true;
  if (isWord(name, "Expect") && isWord(trim(value), "100-continue")) head.awaitsContinue = true;
  return {};
}

}  // namespace

tl::expected<Head, Refusal> parseHead(std::string_view text) {
  using enum Refusal::Reason;
  std::string_view version = cutLine(text).value_or("");
  const std::string_view method = cutAt(version, ' ');
  std::string_view target = cutAt(version, ' ');
  if (!isToken(method) || !isToken(target) || (version != "HTTP/1.1" && version != "HTTP/1.0")) return malformed();
  Head head{.method = std::string(method), .path = std::string(cutAt(target, '?')), .isLast = version == "HTTP/1.0"};
  if (head.path.find('%') != std::string::npos) head.path = httplib::decode_path_component(head.path);

  std::optional<std::string_view> length;
  while (text != "\r\n") {
    std::string_view rest = cutLine(text).value_or("");
    const std::size_t lineSize = rest.size();
    const std::string_view name = cutAt(rest, ':');
    if (!isToken(name) || name.size() == lineSize) return malformed();
    if (isWord(name, "Content-Length")) {
      if (length && length != trim(rest)) return malformed();
      length = trim(rest);
    }
    if (auto heeded = heedHeader(name, rest, head); !heeded) return tl::unexpected(std::move(heeded.error()));
  }
  const std::int64_t size = length ? parseInteger(*length).value_or(-1) : 0;
  if (size < 0 || length.value_or("").starts_with('+')) return refused(Http, "the Content-Length is not a size");
  head.bodyBytes = size;
  return head;
}

}  // namespace ergoguard::http
