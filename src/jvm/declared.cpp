#include <algorithm>

#include "jvm/numbers.h"
#include "jvm/startup.h"

namespace ergoguard::jvm {

void listDeclared(const Startup& startup, const Words& words, Prediction& prediction) {
  // People write a huge cap, such as 999g, to have none.
  const std::int64_t noCap = std::max(256 * kGi, 4 * std::min(prediction.visibleMemoryBytes, kHugeBytes));
  const auto sizeOf = [&](Flag flag) {
    const Setting& setting = startup[flag];
    return setting.on() && setting.value < noCap ? std::optional(setting.value) : std::nullopt;
  };
  const bool startsLarge =
      startup[Flag::InitialHeapSize].on() || startup[Flag::InitialRAMPercentage] || startup[Flag::InitialRAMFraction];
  const auto isAgent = [](const Word& word) {
    return word.text.starts_with("-javaagent:") || word.text.starts_with("-agentpath:");
  };
  prediction.declared = {.directCapBytes = sizeOf(Flag::MaxDirectMemorySize),
                         .metaspaceCapBytes = sizeOf(Flag::MaxMetaspaceSize),
                         .codeCacheBytes = sizeOf(Flag::ReservedCodeCacheSize),
                         .stackBytes = sizeOf(Flag::StackSize),
                         .initialHeapBytes = startsLarge ? std::optional(prediction.initialHeapBytes) : std::nullopt,
                         .agents = static_cast<int>(std::ranges::count_if(words.read, isAgent))};
}

}  // namespace ergoguard::jvm
