#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace ergoguard::input {

inline constexpr std::string_view kStandardInput = "-";

struct InputFile {
  std::string path;
  bool isNamed = true;    // Rather than found in a folder.
  bool isHidden = false;  // It was found under a folder such as .github, where few files are manifests.
};

// What a walk over folders comes upon, in a fixed order and each once.
struct Listing {
  std::vector<InputFile> files;     // YAML and JSON, but for the templates and subcharts of a chart.
  std::vector<std::string> charts;  // The Chart.yaml of each.
  std::vector<std::string> skipped;
  std::vector<Error> errors;
};

// In a pattern of `exclude`, * also matches a slash. With `staysInside`, a link that leads out of its folder is
// skipped.
Listing listPaths(const std::vector<std::string>& paths, const std::vector<std::string>& exclude,
                  bool staysInside = false);

bool isKustomizationFile(std::string_view path);

// Both are canonical.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace ergoguard::input
