#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "jvm/prediction.h"

namespace ergoguard::verify {

// What a JVM said of itself. Each part is absent where its words do not tell.
struct Observed {
  std::optional<bool> starts;
  std::optional<jvm::Jdk> jdk;
  std::optional<jvm::Collector> gc;
  std::optional<std::int64_t> cpus;
  std::optional<std::int64_t> memoryBytes;
  std::optional<std::int64_t> maxHeapBytes;
  std::int64_t heapSlackBytes = 0;  // The heap may be up to this much larger: it was printed before rounding, or cut.
  std::optional<std::int64_t> parallelWorkers;
  std::optional<std::int64_t> concurrentWorkers;
};

struct Collections {
  std::int64_t young = 0;
  std::int64_t mixed = 0;
  std::int64_t full = 0;
  std::int64_t requestedFull = 0;  // Those of `full` that System.gc() or a tool asked for.
  std::int64_t toSpaceExhausted = 0;
};

struct JvmOutput {
  Observed observed;
  std::optional<Collections> collections;  // For a GC log.
  std::optional<std::string> toolOptions;  // From "Picked up JAVA_TOOL_OPTIONS". It may hold secrets.
  std::string pod;                         // From kubectl's prefix.
  bool hasOtherPods = false;
};

// Reads -Xlog:gc*, a JDK 8 GC log, -XX:+PrintFlagsFinal or jcmd VM.flags, among any other lines. Where kubectl's
// prefixes name Pods, it reads only `container` of the first. Of a value that is stated twice, the later holds.
// Input past the limits of LogLines is refused.
Result<JvmOutput> readJvmOutput(std::istream& in, std::string_view container);

}  // namespace ergoguard::verify
