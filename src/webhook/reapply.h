#pragma once

#include <string>

#include "base/json.h"
#include "kube/workload.h"

namespace ergoguard::webhook {

// A Pod's env cannot change, so the API server would refuse the manifest that a patched Pod was made from. This JSON
// Patch puts back the old env of each container that differs from it only by lacking our edit, and our records with it.
// Empty if there is no such container. `pod` and `oldPod` were read from `object` and `old`.
std::string patchForReapply(const Json& object, const kube::Pod& pod, const Json& old, const kube::Pod& oldPod);

}  // namespace ergoguard::webhook
