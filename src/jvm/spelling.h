#pragma once

#include <optional>
#include <string_view>

#include "jvm/releases.h"

namespace ergoguard::jvm {

// How options are written.

inline constexpr std::string_view kFlagPrefix = "-XX:";

// -XX:+Name, -XX:-Name or -XX:Name=value.
struct FlagSyntax {
  std::string_view name;
  std::optional<bool> sign;
  std::optional<std::string_view> value;
};

// `text` begins with kFlagPrefix.
FlagSyntax syntaxOf(std::string_view text);

// The JVM reads these by code of their own, as if they stood on the command line.
struct SizeOption {
  std::string_view prefix;
  Flag flag;
  Topic topic;
  bool launcherAlias = false;
};

const SizeOption* findSizeOption(std::string_view text);

// The flag that an option sets, whatever the JDK and however well its value is written.
Flag flagOf(std::string_view text);

// It names a file of more options, which the model does not read.
bool namesOptionFile(std::string_view text);

}  // namespace ergoguard::jvm
