#pragma once

#include "base/json.h"
#include "kube/workload.h"

namespace ergoguard::kube {

// Sets `startedWith` in the containers of `pod`, from the bookkeeping in `object`, the Pod that it was read from.
void readResizeHistory(const Json& object, Pod& pod);

}  // namespace ergoguard::kube
