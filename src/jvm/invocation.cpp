#include "jvm/invocation.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::jvm {

std::string quotable(const Option& option) {
  const std::size_t joint =
      std::min({option.text.find_first_of("\t\n,;"), option.text.find(" -"), option.text.find(kUnknownValue)});
  return printable(joint == std::string::npos ? option.text : option.text.substr(0, joint) + "...", 60);
}

const OptionVariable* findOptionVariable(std::string_view name) {
  const auto* found = std::ranges::find(kOptionVariables, name, &OptionVariable::name);
  return found == kOptionVariables.end() ? nullptr : found;
}

std::vector<std::string_view> allOptions(const Invocation& invocation) {
  std::vector<std::string_view> options;
  options.reserve(invocation.commandLine.size() + 8);
  for (const Option& option : invocation.commandLine) options.emplace_back(option.text);
  for (const OptionVariable& variable : kOptionVariables) {
    const std::optional<OptionString>& value = invocation.*variable.value;
    for (std::string_view rest = value ? trim(value->text) : ""; !rest.empty(); takeWhile(rest, isSpace))
      options.push_back(takeWhile(rest, std::not_fn(isSpace)));
  }
  return options;
}

}  // namespace ergoguard::jvm
