#include "fix/placement.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace ergoguard::fix {
namespace {

using Kind = YamlNode::Kind;
using Style = YamlNode::Style;

Insertion insertionAt(const SourceText& source, Mark mark, std::string text) {
  return {mark.line, source.offsetOf(mark.line, mark.column), std::move(text)};
}

std::size_t indentOf(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

// The last line of the block that holds `line`, whose own keys or dashes stand at `indent`. Comments that follow it at
// that depth or less belong to what comes next.
int lastLineOfBlock(const SourceText& source, int line, std::size_t indent, Kind kind) {
  int last = line;
  while (++line <= source.lineCount()) {
    const std::string_view text = source.content(line);
    const std::string_view words = trim(text);
    const bool isDeeper = indentOf(text) > indent;
    if (words.empty() || (words.starts_with('#') && !isDeeper)) continue;
    const bool isSibling = indentOf(text) == indent && (kind == Kind::Mapping || words.starts_with('-'));
    if (!isDeeper && !isSibling) break;
    last = line;
  }
  return last;
}

Insertion linesAfter(const SourceText& source, int line, std::size_t indent, const std::vector<std::string>& lines) {
  Insertion insertion{line, source.content(line).size()};
  for (const std::string& text : lines) insertion.text.append(source.lineBreak()).append(indent, ' ').append(text);
  return insertion;
}

std::vector<std::string> blockEntry(const policy::Injection& injection, std::size_t indent = 0) {
  const std::string margin(indent, ' ');
  return {fmt::format("{}- name: {}", margin, policy::kToolOptions),
          fmt::format("{}  value: {}", margin, quotedScalar(injection.toolOptions))};
}

std::string flowKey(std::string_view key, bool json) { return fmt::format("{0}{1}{0}: ", json ? "\"" : "", key); }

std::string flowEntry(const policy::Injection& injection, bool json) {
  const std::string name(policy::kToolOptions);
  return fmt::format("{{{}{}, {}{}}}", flowKey("name", json), json ? quotedScalar(name) : name, flowKey("value", json),
                     quotedScalar(injection.toolOptions));
}

Insertion appendToFlow(const SourceText& source, const YamlNode& collection, const std::string& item) {
  if (collection.children.empty()) return insertionAt(source, {collection.end.line, collection.end.column - 1}, item);
  const Mark first = collection.children.front()->start;
  const bool isOnePerLine = first.line > collection.start.line;
  const std::string gap =
      isOnePerLine ? std::string(source.lineBreak())
                         .append(source.content(first.line).substr(0, source.offsetOf(first.line, first.column)))
                   : " ";
  return insertionAt(source, collection.children.back()->end, "," + gap + item);
}

std::optional<Insertion> prependToValue(const SourceText& source, const YamlNode* value, const std::string& flags) {
  if (value == nullptr || value->kind != Kind::Scalar) return std::nullopt;
  const std::string text = value->text.empty() ? flags : flags + " ";
  if (value->style == Style::Block) {
    const int line = value->start.line + 1;
    return Insertion{line, indentOf(source.content(line)), text};
  }
  Insertion insertion = insertionAt(source, value->start, text);
  // A scalar starts at its anchor.
  const std::string_view line = source.content(insertion.line);
  if (line.substr(insertion.offset).starts_with('&')) {
    insertion.offset = line.find_first_not_of(' ', line.find(' ', insertion.offset));
  }
  if (insertion.offset >= line.size()) return std::nullopt;
  if (value->style != Style::Plain) ++insertion.offset;
  return insertion;
}

// How far the list that holds this container is indented from its key.
std::size_t listIndentAround(const SourceText& source, const YamlNode& container) {
  const std::size_t dash = indentOf(source.content(container.start.line));
  for (int line = container.start.line - 1; line > 0; --line) {
    const std::string_view words = trim(source.content(line));
    const std::size_t indent = indentOf(source.content(line));
    if (words.empty() || words.starts_with('#') || indent > dash || (indent == dash && words.starts_with('-')))
      continue;
    return dash - indent;
  }
  return 0;
}

}  // namespace

std::optional<Insertion> placeInjection(const SourceText& source, const YamlNode& container,
                                        const policy::Injection& injection) {
  const YamlNode* env = container.child("env");
  if (injection.envIndex) {
    return prependToValue(source, container.at(fmt::format("/env/{}/value", *injection.envIndex)), injection.flags);
  }
  const bool json = container.children.front()->style == Style::DoubleQuoted;
  if (env != nullptr && env->style == Style::Flow) return appendToFlow(source, *env, flowEntry(injection, json));
  if (container.style == Style::Flow) {
    if (env != nullptr) return std::nullopt;
    return appendToFlow(source, container, fmt::format("{}[{}]", flowKey("env", json), flowEntry(injection, json)));
  }
  if (env != nullptr && env->kind == Kind::Sequence) {
    // A block list ends where the next token begins, and starts at its first dash or at its anchor.
    int line = env->start.line;
    while (line < env->end.line && !trim(source.content(line)).starts_with('-')) ++line;
    const std::size_t dash = indentOf(source.content(line));
    return linesAfter(source, lastLineOfBlock(source, line, dash, Kind::Sequence), dash, blockEntry(injection));
  }
  const Mark key = container.children.front()->start;
  std::vector<std::string> lines = blockEntry(injection, listIndentAround(source, container));
  if (env != nullptr) return linesAfter(source, container.key("env")->start.line, key.column, lines);
  lines.insert(lines.begin(), "env:");
  return linesAfter(source, lastLineOfBlock(source, key.line, key.column, Kind::Mapping), key.column, lines);
}

std::string quotedScalar(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace ergoguard::fix
