#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace ergoguard::input {

inline constexpr std::string_view kStandardInput = "-";

struct InputFile {
  std::string path;
  bool isNamed = true;  // Rather than found in a folder.
};

// The named files, and the YAML and JSON files under the named folders, in a fixed order and each once.
std::vector<Result<InputFile>> expandPaths(const std::vector<std::string>& paths);

}  // namespace ergoguard::input
