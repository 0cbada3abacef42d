#pragma once

#include <set>
#include <string>
#include <vector>

#include "inspect/image_system.h"

namespace ergoguard::inspect {

// An option as a profile's script spells it.
struct Word {
  std::string_view place;  // One of the JVM's own variables, or empty for the command line.
  std::string text;        // "-Xmx${HEAP}m"
  std::string unknown;     // What could not be followed, if it holds any such thing.

  auto operator<=>(const Word&) const = default;
};

// What an image does when it starts with certain variables.
struct Start {
  std::string java;         // Empty if none was seen to run.
  std::vector<Word> words;  // Those that bear on the JVM's choices.
  bool runsOthers = false;  // Something else runs too, and may be a JVM.
  bool readsVersion = false;
  bool evaluatesVariables = false;
  std::set<std::string, std::less<>> variablesRead;
  std::set<std::string> filesSought;

  std::set<std::string> unknowns() const;
};

// A value for a variable that stands for any that is not empty. Where it reaches java, the word says ${NAME}.
shell::Value anyValueOf(const std::string& name);

Word unknownWord(const std::string& why);

// Follows the entrypoint with the tracer that reads a Pod's own scripts.
Start followStart(const FileTree& tree, const image::ImageConfig& config, const ImageSystem::Overrides& overrides,
                  const std::vector<std::string>& args = {});

}  // namespace ergoguard::inspect
