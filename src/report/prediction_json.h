#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "jvm/prediction.h"

namespace ergoguard::report {

// The prediction object of `predict -o json` and `check -o json`. Every key is always there; where the JVM does not
// start, what it would have picked is null.
nlohmann::ordered_json toJson(const jvm::Prediction& prediction, jvm::Jdk jdk, const jvm::Machine& machine,
                              const std::vector<std::string>& assumptions);

}  // namespace ergoguard::report
