#pragma once

#include <string>

#include "base/yaml_node.h"

namespace ergoguard {

// A scalar's text, with a number as kubectl sends it: 010 is 8, and 1_000 is 1000. A decimal that means the same either
// way, such as 17.10 or 129e6, keeps its spelling. A number that its tag does not fit, which kubectl refuses, keeps the
// tag, so that no reader takes it for one.
std::string textAsKubectl(const YamlNode& scalar);

}  // namespace ergoguard
