#pragma once

#include "launch/trace.h"

namespace ergoguard::launch {

// Finds how more options can reach the JVM, and how sure that way is.
void findWayIn(const ContainerContext& context, const Family& family, const Trace& traced, const JvmStart& start,
               Launch& launch);

}  // namespace ergoguard::launch
