#pragma once

#include "kube/operators/kind.h"
#include "kube/operators/path.h"

namespace ergoguard::kube {

// Whether the operator runs this JVM for the resource.
bool isWanted(const JvmRole& role, const Surroundings& place);

// The Pod that the operator makes, with its JVM as the only container. `unread` names a parent that is not at hand.
Pod podOfRole(const JvmRole& role, const Surroundings& place, const std::string& unread);

}  // namespace ergoguard::kube
