#include "inspect/patterns.h"

#include <algorithm>
#include <array>

#include "base/characters.h"
#include "base/text.h"
#include "base/units.h"

namespace ergoguard::inspect {
namespace {

constexpr std::size_t kLongestPattern = 200;
constexpr std::size_t kLongestEditedLine = 64 * kKi;

bool mayBeSlow(std::string_view text) {
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (isDigit(text[at + 1]) && (text[at] == '\\' || text[at] == '{')) return true;
  }
  return text.size() > kLongestPattern || contains(text, "{,");
}

std::string takeDelimited(std::string_view& text, char delimiter) {
  std::string taken;
  for (; !text.empty() && text.front() != delimiter; text.remove_prefix(1)) {
    if (text.front() == '\\' && text.size() > 1) {
      text.remove_prefix(1);
      if (text.front() != delimiter) taken += '\\';
    }
    taken += text.front();
  }
  take(text, {&delimiter, 1});
  return replaceAll(replaceAll(taken, "\\r", "\r"), "\\t", "\t");
}

std::string expandReplacement(std::string_view replacement, const std::vector<std::string>& groups) {
  std::string text;
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    const bool isEscaped = replacement[at] == '\\' && at + 1 < replacement.size();
    const char c = replacement[isEscaped ? ++at : at];
    text += isEscaped && isDigit(c)  ? groups[c - '0']
            : !isEscaped && c == '&' ? groups[0]
                                     : std::string(1, isEscaped && c == 'n' ? '\n' : c);
  }
  return text;
}

}  // namespace

Pattern::Pattern(const std::string& text, bool isExtended, bool ignoresCase) {
  auto compiled = std::make_unique<regex_t>();
  if (mayBeSlow(text) ||
      regcomp(compiled.get(), text.c_str(), (isExtended ? REG_EXTENDED : 0) | (ignoresCase ? REG_ICASE : 0)) != 0)
    return;
  compiled_ = {compiled.release(), [](regex_t* used) { regfree(std::unique_ptr<regex_t>(used).get()); }};
}

std::vector<std::string> Pattern::search(const std::string& text, bool isStart, std::size_t* at) const {
  std::array<regmatch_t, 10> found{};
  if (regexec(compiled_.get(), text.c_str(), found.size(), found.data(), isStart ? 0 : REG_NOTBOL) != 0) return {};
  if (at != nullptr) *at = found[0].rm_so;
  std::vector<std::string> groups(found.size());
  std::ranges::transform(found, groups.begin(), [&](const regmatch_t& group) {
    return group.rm_so < 0 ? "" : text.substr(group.rm_so, group.rm_eo - group.rm_so);
  });
  return groups;
}

SedScript::SedScript(std::string_view text, bool isExtended) {
  const auto separates = [](char c) { return isSpace(c) || c == ';'; };
  for (takeWhile(text, separates); isValid_ && !text.empty(); takeWhile(text, separates)) {
    const bool substitutes = take(text, "s");
    const char delimiter = text.empty() ? '/' : text.front();
    take(text, {&delimiter, 1});
    Command command{Pattern(takeDelimited(text, delimiter), isExtended, false)};
    if (substitutes) command.replacement = takeDelimited(text, delimiter);
    takeWhile(text, isSpace);
    const std::string_view flags = takeWhile(text, std::not_fn(separates));
    command.isGlobal = flags == "g";
    isValid_ =
        command.pattern.isValid() && (substitutes ? isOneOf(flags, {"", "g"}) : delimiter == '/' && flags == "d");
    commands_.push_back(std::move(command));
  }
}

bool SedScript::onlyQuotes() const {
  return std::ranges::all_of(commands_, [](const Command& command) { return command.replacement == "\\\\&"; });
}

std::optional<std::string> SedScript::edit(std::string line) const {
  for (const Command& command : commands_) {
    if (!command.replacement && !command.pattern.search(line).empty()) return std::nullopt;
    std::size_t at = 0;
    for (std::size_t from = 0; command.replacement && from <= line.size() && line.size() < kLongestEditedLine;) {
      const std::vector<std::string> groups = command.pattern.search(line.substr(from), from == 0, &at);
      if (groups.empty()) break;
      const std::string replacement = groups[0] == "\n" ? groups[0] : expandReplacement(*command.replacement, groups);
      line.replace(from + at, groups[0].size(), replacement);
      from += at + replacement.size() + (groups[0].empty() ? 1 : 0);
      if (!command.isGlobal) break;
    }
  }
  return line;
}

}  // namespace ergoguard::inspect
