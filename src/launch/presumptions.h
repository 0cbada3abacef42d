#pragma once

#include "launch/trace.h"

namespace ergoguard::launch {

// What is taken for granted where the way to java is hidden. Each adds to `launch.assumptions`.

// A start script's defaults hold for its own image. One that resembles it may set any variable that the script reads.
void doubtProfile(const JvmStart& start, Launch& launch);

// A product's own variable, such as APP_JVM_OPTS, is taken to reach the JVM if nothing else names a heap.
void presumeSoleVariable(const ContainerContext& context, JvmStart& start);

// JAVA_OPTS is taken at its word. Its kin are less often passed on, and options that would stop the JVM show as much.
void settlePresumption(JvmStart& start, Launch& launch);

}  // namespace ergoguard::launch
