#include "fix/diff.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"

namespace ergoguard::fix {
namespace {

constexpr std::size_t kContextLines = 3;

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

// For git only LF ends a line, so a file with CR alone is one line.
std::string_view firstGitLine(std::string_view text) {
  return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

struct GitLine {
  std::string_view text;
  std::string replacement;  // Empty where it stays.
};

std::vector<GitLine> gitLinesOf(std::string_view text, std::span<const Insertion> insertions) {
  std::vector<GitLine> lines;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    GitLine& line = lines.emplace_back(GitLine{firstGitLine(text.substr(begin))});
    end = begin + line.text.size();
    std::size_t count = 0;
    while (count < insertions.size() && (insertions[count].offset < end || end == text.size())) ++count;
    if (count > 0) line.replacement = edited(text, begin, end, insertions.first(count));
    insertions = insertions.subspan(count);
  }
  return lines;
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

  void add(const GitLine& line) {
    std::string_view added = line.replacement;
    const bool isKept = added.empty() || firstGitLine(added) == line.text;
    add(isKept ? ' ' : '-', line.text);
    if (isKept) added.remove_prefix(firstGitLine(added).size());
    for (; !added.empty(); added.remove_prefix(firstGitLine(added).size())) add('+', firstGitLine(added));
  }
};

// The last changed line of those that are close enough to share their context with `changed`.
std::size_t lastChangeNear(const std::vector<GitLine>& lines, std::size_t changed) {
  for (std::size_t next = changed + 1; next < lines.size() && next - changed <= 2 * kContextLines; ++next) {
    if (!lines[next].replacement.empty()) changed = next;
  }
  return changed;
}

}  // namespace

std::string unifiedDiff(std::string_view path, std::string_view text, std::span<const Insertion> insertions) {
  if (insertions.empty()) return "";
  // With no "diff --git" line, git takes the names as relative to the working directory.
  std::string diff =
      fmt::format("--- {}\n+++ {}\n", diffName(fmt::format("a/{}", path)), diffName(fmt::format("b/{}", path)));
  const std::vector<GitLine> lines = gitLinesOf(text, insertions);
  int linesAdded = 0;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (lines[at].replacement.empty()) continue;
    const std::size_t first = at - std::min(at, kContextLines);
    at = lastChangeNear(lines, at);
    Hunk hunk;
    for (std::size_t line = first; line < std::min(at + 1 + kContextLines, lines.size()); ++line) hunk.add(lines[line]);
    diff += fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, hunk.oldLines, first + 1 + linesAdded, hunk.newLines,
                        hunk.body);
    linesAdded += hunk.newLines - hunk.oldLines;
  }
  return diff;
}

}  // namespace ergoguard::fix
