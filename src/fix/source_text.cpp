#include "fix/source_text.h"

#include <algorithm>

namespace ergoguard::fix {

SourceText::SourceText(std::string_view text) {
  while (!text.empty()) {
    lines_.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines_.back().size());
  }
  lineBreak_ = wholeLine(1).ends_with("\r\n") ? "\r\n" : "\n";
}

std::string_view SourceText::wholeLine(int line) const {
  return line >= 1 && line <= lineCount() ? lines_[line - 1] : "";
}

std::string_view SourceText::content(int line) const {
  const std::string_view whole = wholeLine(line);
  return whole.substr(0, whole.find_last_not_of("\r\n") + 1);
}

std::size_t SourceText::offsetOf(int line, int column) const {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const std::string_view text = content(line);
  std::size_t offset = line == 1 && text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  for (; offset < text.size(); ++offset) {
    const bool startsCharacter = (text[offset] & 0xc0) != 0x80;
    if (startsCharacter && column-- == 0) break;
  }
  return offset;
}

std::string SourceText::edited(int first, int last, std::span<const Insertion> insertions) const {
  std::string text;
  for (int line = first; line <= last; ++line) {
    std::size_t copied = 0;
    for (; !insertions.empty() && insertions.front().line == line; insertions = insertions.subspan(1)) {
      const Insertion& insertion = insertions.front();
      text.append(wholeLine(line).substr(copied, insertion.offset - copied)).append(insertion.text);
      copied = insertion.offset;
    }
    text.append(wholeLine(line).substr(copied));
  }
  return text;
}

}  // namespace ergoguard::fix
