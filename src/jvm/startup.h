#pragma once

#include <optional>

#include "jvm/prediction.h"
#include "jvm/settings.h"

// The steps of HotSpot's start-up, in its order. Each adds its part to the prediction, or says why the JVM exits.
namespace ergoguard::jvm {

struct Startup {
  Jdk jdk;
  const Machine& machine;
  const Settings& settings;

  bool has(Trait trait) const { return jvm::has(jdk, trait); }
  const Setting& operator[](Flag flag) const { return settings[flag]; }
};

using Stop = std::optional<StartFailure>;

inline constexpr std::int64_t kBuiltInOldBytes = 5452592;  // The default OldSize.

void measureMachine(const Startup& startup, Prediction& prediction);
Stop selectCollector(const Startup& startup, Prediction& prediction);

// Leaves the sizes unrounded, because the workers are counted from those.
Stop sizeHeap(const Startup& startup, Prediction& prediction);
Stop countWorkers(const Startup& startup, Prediction& prediction);
Stop alignHeap(const Startup& startup, Prediction& prediction);

// The flags that change nothing in the prediction, unless they stop the JVM.
Stop checkTuning(const Startup& startup, Prediction& prediction);

void listDeclared(const Startup& startup, const Words& words, Prediction& prediction);
void listIgnored(const Startup& startup, const Words& words, Prediction& prediction);

// The most that the collector may round a heap by, which the compressed-oops cap leaves room for.
std::int64_t coarsestAlignment(const Startup& startup, Collector collector);

}  // namespace ergoguard::jvm
