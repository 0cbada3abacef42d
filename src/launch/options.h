#pragma once

#include <array>
#include <functional>
#include <span>

#include "launch/launch.h"
#include "launch/mounts.h"
#include "shell/value.h"

namespace ergoguard::launch {

inline constexpr std::string_view kToolOptionsName = "JAVA_TOOL_OPTIONS";

// The variables that the JVM reads itself, and those that start scripts commonly pass on, the likeliest first.
inline constexpr std::array<std::string_view, 3> kJvmVariables = {kToolOptionsName, "JDK_JAVA_OPTIONS",
                                                                  "_JAVA_OPTIONS"};
inline constexpr std::array<std::string_view, 8> kScriptVariables = {
    "JAVA_OPTS", "JAVA_OPTIONS", "JVM_OPTS", "JVM_OPTIONS", "JVM_ARGS", "JAVA_ARGS", "JVM_FLAGS", "JAVA_OPT"};

bool isOptionVariable(std::string_view name);

enum class Topic { Other, Collector, Heap };

// Which of the two decisions an option speaks of. The initial heap is neither.
Topic topicOf(std::string_view option);

// What looks like a -X option, anywhere in a variable, a script or a file.
std::vector<std::string_view> optionsMentionedIn(std::string_view text);

// The words of every part of `invocation`, as views into it.
std::vector<std::string_view> allOptions(const jvm::Invocation& invocation);

// What java makes of its arguments and environment.
struct JavaOptions {
  jvm::Invocation invocation;
  std::vector<UnreadSource> unread;
  bool onlyAsks = false;          // -version and the like.
  bool optionsAfterMain = false;  // A heap or collector option stands among the program's own arguments.
};

class OptionReader {
 public:
  using Open = std::function<shell::MountedFile(const shell::Value& path)>;

  OptionReader(JavaOptions& options, Open open) : options_(options), open_(std::move(open)) {}

  // The words after `java`.
  void readArguments(std::span<const shell::Value> arguments);

  // Words that a start script is said to pass on. It may well strip their quotes or expand them, so what is no option
  // is passed over.
  void readLoosely(std::span<const shell::Value> words);

  // One of kJvmVariables.
  void readVariable(std::string_view name, const shell::Value& value);

 private:
  bool readOption(const shell::Value& word);
  bool spliceFile(const shell::Value& word, shell::Argv& words);
  void noteUnread(std::string description);
  void noteUnread(const shell::Value& word);
  void noteFileOption(const shell::Value& word);

  JavaOptions& options_;
  Open open_;
};

}  // namespace ergoguard::launch
