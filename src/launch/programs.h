#pragma once

#include <span>
#include <string>
#include <string_view>

// What is known of common programs, by the last segment of their path.
namespace ergoguard::launch {

bool isShell(std::string_view name);

// A program that starts no JVM in this container.
bool isUtility(std::string_view name);

// One of those that may yet start a JVM on the side: an interpreter, or a package manager and its hooks.
bool runsOtherPrograms(std::string_view name);

// A program that runs the rest of its arguments as a command, and adds nothing to them.
struct Wrapper {
  std::string_view name;
  std::string_view optionsWithValue;  // Separated by spaces.
  std::size_t operands = 0;           // Before the command: a user, a duration.
};

const Wrapper* findWrapper(std::string_view name);

// Where the command begins in `argv`, which starts with the wrapper. For `env`, that is its assignments.
std::size_t wrappedCommandAt(const Wrapper& wrapper, std::span<const std::string> argv);

// What a shell is asked to run.
struct ShellCall {
  bool inlineCode = false;  // -c
  bool login = false;       // It reads the image's profile first.
  std::size_t operand = 0;  // The code or the file; past the end if there is none.
};

ShellCall readShellCall(std::span<const std::string> argv);

}  // namespace ergoguard::launch
