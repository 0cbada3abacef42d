#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "fix/file_fix.h"

namespace ergoguard::fix {

// What a person must do where the text cannot be edited.
struct Advice {
  Error note;
  std::string linesToAdd;  // Printable. Empty where the note says it all.
};

struct Fix {
  std::string diff;
  std::vector<Advice> byHand;
};

// Reads the file again, and does not change it.
Result<Fix> fixPath(const std::string& path, const std::vector<WantedFix>& wanted);

}  // namespace ergoguard::fix
