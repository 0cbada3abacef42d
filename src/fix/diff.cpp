#include "fix/diff.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"

namespace ergoguard::fix {
namespace {

constexpr int kContextLines = 3;

// As git writes a name: in C quotes if it holds an odd byte, and ended by a tab if it holds a space.
std::string diffName(const std::string& name) {
  std::string escaped;
  for (const unsigned char c : name) {
    const bool isOdd = c < 0x20 || c == '"' || c == '\\' || c == 0x7f;
    escaped += isOdd ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  if (escaped != name) return '"' + escaped + '"';
  return contains(name, " ") ? name + '\t' : name;
}

struct Hunk {
  std::string body;
  int oldLines = 0;
  int newLines = 0;

  void add(char sign, std::string_view line) {
    body.append(1, sign).append(line);
    if (!line.ends_with('\n')) body += "\n\\ No newline at end of file\n";
    if (sign != '+') ++oldLines;
    if (sign != '-') ++newLines;
  }

  void replace(std::string_view line, std::string_view replacement) {
    const SourceText lines(replacement);
    const bool isKept = lines.wholeLine(1) == line;
    add(isKept ? ' ' : '-', line);
    for (int i = isKept ? 2 : 1; i <= lines.lineCount(); ++i) add('+', lines.wholeLine(i));
  }
};

// Takes the insertions that are close enough to share their context.
std::span<const Insertion> takeHunk(std::span<const Insertion>& insertions) {
  std::size_t count = 1;
  while (count < insertions.size() && insertions[count].line - insertions[count - 1].line <= 2 * kContextLines) ++count;
  return std::exchange(insertions, insertions.subspan(count)).first(count);
}

}  // namespace

std::string unifiedDiff(std::string_view path, const SourceText& source, std::span<const Insertion> insertions) {
  if (insertions.empty()) return "";
  // With no "diff --git" line, git takes the names as relative to the working directory.
  std::string diff =
      fmt::format("--- {}\n+++ {}\n", diffName(fmt::format("a/{}", path)), diffName(fmt::format("b/{}", path)));
  int linesAdded = 0;
  while (!insertions.empty()) {
    const std::span<const Insertion> near = takeHunk(insertions);
    const int first = std::max(near.front().line - kContextLines, 1);
    const int last = std::min(near.back().line + kContextLines, source.lineCount());
    Hunk hunk;
    for (int line = first; line <= last; ++line) {
      const auto from = std::ranges::lower_bound(near, line, {}, &Insertion::line);
      hunk.replace(source.wholeLine(line), source.edited(line, line, {from, near.end()}));
    }
    diff += fmt::format("@@ -{},{} +{},{} @@\n{}", first, hunk.oldLines, first + linesAdded, hunk.newLines, hunk.body);
    linesAdded += hunk.newLines - hunk.oldLines;
  }
  return diff;
}

}  // namespace ergoguard::fix
