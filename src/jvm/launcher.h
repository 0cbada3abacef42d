#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ergoguard::jvm {

// What the `java` launcher makes of its arguments, before the JVM sees any.
struct Arguments {
  struct Option {
    std::string text;   // "--add-opens=a=b" for those two words. Class and module paths are left out.
    std::size_t index;  // Of its first word.
  };

  // A word that stands where the main class does and cannot be one comes last, so that the prediction can name it.
  std::vector<Option> options;
  std::size_t end = 0;    // The index of the main class, the jar, or whatever else ends the options.
  bool onlyAsks = false;  // -version and the like.
};

// `words` follow `java`. One that begins with `mayBeOption` could be anything, and is taken for an option.
Arguments splitArguments(std::span<const std::string> words, char mayBeOption = '@');

// Such as -cp. The JVM itself needs NAME=VALUE, or lacks the option.
bool takesNextWord(std::string_view option);

// Such as -jar and -version, which may stand on the command line only.
bool namesWhatToRun(std::string_view option);

// Such as -server, and all that take the next word.
bool isLauncherOnly(std::string_view option);

// "$(NAME)", "${NAME}" or "$NAME", which nothing on the way to java has expanded.
bool isUnexpandedReference(std::string_view word);

}  // namespace ergoguard::jvm
