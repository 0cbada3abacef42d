#pragma once

#include <string>
#include <string_view>

#include "shell/system.h"
#include "shell/value.h"
#include "shell/variables.h"

namespace ergoguard::shell {

// What the Pod's volumes put at a path.
struct MountedFile {
  enum class State {
    InImage,  // No volume covers the path.
    Absent,   // A ConfigMap covers it, and has no such key.
    Unreadable,
    Readable,
  };

  State state = State::InImage;
  std::string_view content;
  std::string source;  // "ConfigMap app", "volume data"
  bool fromConfigMap = false;
};

// How a program comes to run.
struct Circumstance {
  bool replaces = false;  // By `exec`.
  bool background = false;
  bool captured = false;  // For its output.
  bool diverted = false;  // Its output goes down a pipe, or into a file.
  int branch = 0;         // Names the innermost branch that may or may not be taken, or is 0.
};

// What lies outside a shell.
class Host {
 public:
  virtual ~Host() = default;
  virtual Variables& variables() = 0;
  virtual Budget& budget() = 0;
  virtual System* system() { return nullptr; }
  virtual int newBranch() = 0;
  virtual MountedFile open(const Value& path) = 0;
  virtual void run(const Argv& argv, const Circumstance& circumstance) = 0;

  // The script reads a variable that nothing visible sets.
  virtual void takeAsUnset(std::string_view name) = 0;
  // Whether something out of sight really may: a JDK's own image sets no such variable.
  virtual bool maySetUnseen(std::string_view name) = 0;

  // The script runs code that cannot be read in its own process, where it may set any variable.
  virtual void runUnseen(const Origin& source) = 0;
};

}  // namespace ergoguard::shell
