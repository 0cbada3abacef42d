#include "jvm/invocation.h"

#include <algorithm>
#include <iterator>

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
  for (const Option& option : invocation.commandLine) options.emplace_back(option.text);
  for (const OptionVariable& variable : kOptionVariables) {
    if (const auto& value = invocation.*variable.value)
      std::ranges::copy(split(value->text), std::back_inserter(options));
  }
  return options;
}

}  // namespace ergoguard::jvm
