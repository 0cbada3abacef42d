#pragma once

#include <string_view>

#include "jvm/jdk.h"
#include "jvm/prediction.h"

namespace ergoguard::jvm {

// Whether `option` is one that can stop a JVM under `collector` where Serial would run, at a value that real JVMs
// have not shown to be safe. kUnknownValue stands for a part that cannot be read, and so for any text.
//
// Only what injection can give was tried: G1, JDK 8's Parallel, and a larger heap. With Serial, this asks whether the
// larger heap alone can stop the JVM. Flags that predict() checks exactly are left to it.
bool mayStopCollector(Jdk jdk, Collector collector, std::string_view option);

}  // namespace ergoguard::jvm
