#pragma once

#include <string>
#include <vector>

#include "policy/injection/injection.h"

namespace ergoguard::fix {

// Values that might make a chart give the injection, the likeliest first, each as JSON. `values` are those in force.
std::vector<std::string> candidateValues(const std::string& values, const policy::Injection& injection);

// The same, as a person would write it.
std::string valuesAsYaml(const std::string& json);

}  // namespace ergoguard::fix
