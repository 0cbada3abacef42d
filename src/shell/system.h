#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell/variables.h"

namespace ergoguard::shell {

struct MountedFile;

// What a program prints, and whether it succeeds.
struct Outcome {
  Value output;
  Truth status = Truth::Yes;
};

// An image whose layers have been read: its variables, its files, and what its standard programs would do. With one, a
// shell also follows what commands print. A path may be relative to the working folder, which `variables` tell.
class System : public Inherited {
 public:
  virtual MountedFile open(const Value& path, Variables& variables) = 0;
  // `operation` is one of test's, such as "-d".
  virtual Truth test(std::string_view operation, const Value& path, Variables& variables) = 0;
  // The real path of a program, or empty.
  virtual std::string findProgram(const Value& name, Variables& variables) = 0;
  // Nothing where it cannot be told.
  virtual std::optional<Argv> glob(const Value& pattern, Variables& variables) = 0;
  virtual void overwrite(const Value& path, Variables& variables) = 0;
  // Nothing for a program that it does not imitate.
  virtual std::optional<Outcome> imitate(const Argv& argv, const Value& input, Variables& variables) = 0;
};

}  // namespace ergoguard::shell
