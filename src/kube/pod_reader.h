#pragma once

#include "base/json.h"
#include "kube/workload.h"

namespace ergoguard::kube {

// From a Pod or a pod template: an object with `metadata` and `spec`.
Pod readPod(const Json& object);

EnvVar readEnvVar(const Json& entry);
Resources readResources(const Json& limits, const Json& requests);

StringMap readStringMap(const Json& map);

}  // namespace ergoguard::kube
