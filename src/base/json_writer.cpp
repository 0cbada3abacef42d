#include "base/json_writer.h"

#include <utility>

#include <fmt/format.h>

namespace ergoguard {
namespace {

// It has no early exit, so that the compiler can take many bytes a step.
bool anyNeedsEscape(std::string_view text) {
  unsigned char found = 0;
  for (const unsigned char c : text) found |= static_cast<unsigned char>(c < ' ' || c == '"' || c == '\\');
  return found != 0;
}

}  // namespace

JsonWriter::JsonWriter() { json_.reserve(1000); }

JsonWriter& JsonWriter::literal(std::string_view json) {
  if (std::exchange(needsComma_, true)) json_ += ',';
  json_ += json;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  if (std::exchange(needsComma_, false)) json_ += ',';
  json_ += bracket;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  json_ += bracket;
  needsComma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  open('"');
  json_.append(name).append("\":");
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
  open('"');
  if (!anyNeedsEscape(value)) {
    json_ += value;
    return close('"');
  }
  for (const char c : value) {
    if (c == '"' || c == '\\') json_ += '\\';
    if (static_cast<unsigned char>(c) < ' ') {
      json_ += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json_ += c;
    }
  }
  return close('"');
}

JsonWriter& JsonWriter::number(std::int64_t value) { return literal(fmt::format_int(value).c_str()); }

JsonWriter& JsonWriter::boolean(bool value) { return literal(value ? "true" : "false"); }

JsonWriter& JsonWriter::field(std::string_view name, std::string_view value) {
  return value.empty() ? *this : key(name).text(value);
}

}  // namespace ergoguard
