#pragma once

#include "kube/operators/path.h"
#include "kube/workload.h"

namespace ergoguard::kube {

// Two operators compute a container's limits from fields of their own. Each takes the role from the container's name.

void sizeAsFlink(const Surroundings& place, Container& container, Operated& operated);
void sizeAsSpark(const Surroundings& place, Container& container, Operated& operated);

}  // namespace ergoguard::kube
