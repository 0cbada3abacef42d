#pragma once

#include <string>
#include <vector>

#include "kube/workload.h"

namespace ergoguard::image {

// What an image says of itself in its registry.
struct ImageConfig {
  std::vector<std::string> entrypoint;
  std::vector<std::string> cmd;
  kube::StringMap env;
  kube::StringMap labels;
  std::string workingDir;
};

}  // namespace ergoguard::image
