#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jvm/prediction.h"

namespace ergoguard::jvm {

// In the order in which the JVM reads them.
enum class Source { ToolOptions, LauncherOptions, CommandLine, OverridingOptions };

// One option, as a view into the invocation.
struct Word {
  std::string_view text;
  std::string_view origin;
  Author author = Author::Owner;
  Source source = Source::CommandLine;

  // The launcher hands over its variable and the command line as one list, and takes its own options out of it.
  bool passesLauncher() const { return source == Source::LauncherOptions || source == Source::CommandLine; }
  Option toOption() const { return {std::string(text), std::string(origin), author}; }
};

// "-Xmx1g (JAVA_OPTS)". Only for flags that the model knows: other options may hold secrets.
std::string cite(const Option& option);
std::string cite(const Word& word);

// The options of an invocation, split and unquoted as one JDK does it. Valid while the invocation is.
class Words {
 public:
  Words(Jdk jdk, const Invocation& invocation);
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;

  std::vector<Word> read;
  std::vector<Word> unread;             // In JDK_JAVA_OPTIONS, on a JDK that predates it.
  std::vector<IgnoredOption> overflow;  // What JDK 8 cuts from an overlong variable.
  std::optional<StartFailure> failure;

 private:
  bool split(const OptionString& variable, std::string_view name, Source source, std::vector<Word>& into);
  void addJvmVariable(Jdk jdk, const OptionString& variable, std::string_view name, Source source);
  void rejectOpenQuote(std::string_view name);

  std::forward_list<std::string> unquoted_;
};

}  // namespace ergoguard::jvm
