#include "jvm/words.h"

#include "base/characters.h"
#include "base/text.h"
#include "jvm/releases.h"

namespace ergoguard::jvm {
namespace {

// JDK 8 reads a variable into arrays of these sizes.
constexpr std::size_t kVariableBytes = 1024;
constexpr std::size_t kVariableOptions = 64;

// The length of the word at the front of `text`, with its quotes. None if a quote is left open.
std::optional<std::size_t> wordLength(std::string_view text) {
  std::size_t at = 0;
  for (; at < text.size() && !isSpace(text[at]); ++at) {
    if (!isQuote(text[at])) continue;
    at = text.find(text[at], at + 1);
    if (at == std::string_view::npos) return std::nullopt;
  }
  return at;
}

// There are no escapes: a quote of one kind protects the other kind.
std::string withoutQuotes(std::string_view word) {
  std::string text;
  char open = 0;
  for (const char c : word) {
    if (open == 0 && isQuote(c)) {
      open = c;
    } else if (open != 0 && c == open) {
      open = 0;
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

std::string cite(const Option& option) { return fmt::format("{} ({})", quotable(option), option.origin); }

std::string cite(const Word& word) { return cite(word.toOption()); }

Words::Words(Jdk jdk, const Invocation& invocation) {
  read.reserve(invocation.commandLine.size() + 16);
  if (invocation.toolOptions) addJvmVariable(jdk, *invocation.toolOptions, kToolOptions, Source::ToolOptions);
  if (invocation.launcherOptions) {
    const bool isRead = has(jdk, Trait::ReadsLauncherVariable);
    const bool whole =
        split(*invocation.launcherOptions, kLauncherOptions, Source::LauncherOptions, isRead ? read : unread);
    if (isRead && !whole) rejectOpenQuote(kLauncherOptions);
  }
  for (const Option& option : invocation.commandLine) {
    read.push_back({option.text, option.origin, option.author, Source::CommandLine});
  }
  if (invocation.overridingOptions) {
    addJvmVariable(jdk, *invocation.overridingOptions, kOverridingOptions, Source::OverridingOptions);
  }
}

// False if it stopped at a quote that is never closed.
bool Words::split(const OptionString& variable, std::string_view name, Source source, std::vector<Word>& into) {
  std::vector<std::string_view> injected = ergoguard::split(variable.injected);
  for (std::string_view rest = trim(variable.text); !rest.empty();) {
    const std::optional<std::size_t> length = wordLength(rest);
    if (!length) return false;
    std::string_view text = rest.substr(0, *length);
    if (contains(text, "\"") || contains(text, "'")) text = unquoted_.emplace_front(withoutQuotes(text));
    into.push_back({text, name, std::erase(injected, text) > 0 ? Author::Injected : variable.author, source});
    rest = trim(rest.substr(*length));
  }
  return true;
}

void Words::addJvmVariable(Jdk jdk, const OptionString& variable, std::string_view name, Source source) {
  const std::size_t start = read.size();
  const bool whole = split(variable, name, source, read);
  const std::size_t count = read.size() - start;
  const bool bounded = !has(jdk, Trait::ReadsLongVariables);
  const auto drop = [&](std::string what, std::string_view why) {
    overflow.push_back({{std::move(what), std::string(name), variable.author},
                        fmt::format("JDK {} {}", toString(jdk), why),
                        "move options to the command line"});
  };
  if (bounded && variable.text.size() >= kVariableBytes) {
    read.resize(start);
    if (count > 0) drop("every option", "ignores a variable of 1,024 characters or more");
  } else if (bounded && count > kVariableOptions) {
    read.resize(start + kVariableOptions);
    // One entry for each, so that a caller who lengthens the variable can see the loss grow.
    for (std::size_t place = kVariableOptions + 1; place <= count; ++place) {
      drop(fmt::format("option {}", place), "reads only the first 64");
    }
  } else if (!whole && (!bounded || count < kVariableOptions)) {
    rejectOpenQuote(name);
  }
}

void Words::rejectOpenQuote(std::string_view name) {
  if (!failure) failure = {fmt::format("{} has a quote that is never closed", name), "close or remove the quote"};
}

}  // namespace ergoguard::jvm
