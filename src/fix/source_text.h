#pragma once

#include <compare>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ergoguard::fix {

// The only edit that `fix` makes, so no byte of the file can be lost.
struct Insertion {
  int line = 0;            // From 1.
  std::size_t offset = 0;  // In bytes, within the line.
  std::string text;

  auto operator<=>(const Insertion&) const = default;
};

// A file's bytes by line. It must not outlive them.
class SourceText {
 public:
  explicit SourceText(std::string_view text);

  int lineCount() const { return static_cast<int>(lines_.size()); }
  // With its line break, and without. Empty past the end.
  std::string_view wholeLine(int line) const;
  std::string_view content(int line) const;
  std::string_view lineBreak() const { return lineBreak_; }

  // The byte offset of a column that counts characters.
  std::size_t offsetOf(int line, int column) const;

  // The lines from `first` to `last` with the insertions, which are sorted and lie within them.
  std::string edited(int first, int last, std::span<const Insertion> insertions) const;

 private:
  std::vector<std::string_view> lines_;
  std::string_view lineBreak_;
};

}  // namespace ergoguard::fix
