// The sizes that HotSpot's Arguments::set_heap_size asks for, before the collector rounds them.
#include <algorithm>

#include "jvm/numbers.h"
#include "jvm/startup.h"

namespace ergoguard::jvm {
namespace {

// The built-in MaxHeapSize: 96Mi scaled by 1.3 for 64-bit words. It is both the floor and the edge of "small memory".
constexpr std::int64_t kBuiltInHeapBytes = 130862280;
constexpr std::int64_t kBuiltInNewBytes = 1363144;
constexpr std::int64_t kHeapBaseBytes = 2 * kGi;

// A share of memory, as its percentage flag gives it, else its older fraction flag, else the default.
struct Share {
  double percent;
  const Setting* setting = nullptr;

  std::int64_t of(std::int64_t bytes) const {
    return static_cast<std::int64_t>(
        std::min(static_cast<double>(bytes) * percent / 100, static_cast<double>(kHugeBytes)));
  }
};

Share shareOf(const Setting& percentage, const Setting& fraction, double byDefault) {
  if (percentage) return {percentage.percent, &percentage};
  if (fraction) return {100.0 / static_cast<double>(fraction.value), &fraction};
  return {byDefault};
}

bool liftsCaps(const Startup& startup) {
  constexpr Flag kLifting[] = {
      Flag::MaxRAM,         Flag::MaxRAMPercentage,     Flag::MaxRAMFraction,    Flag::MinRAMPercentage,
      Flag::MinRAMFraction, Flag::InitialRAMPercentage, Flag::InitialRAMFraction};
  return startup.has(Trait::ShareLiftsCaps) &&
         std::ranges::any_of(kLifting, [&](Flag flag) { return static_cast<bool>(startup[flag]); });
}

struct CountedMemory {
  std::int64_t bytes;
  HeapBound bound = HeapBound::None;
};

CountedMemory countedMemory(const Startup& startup, const Prediction& prediction) {
  if (startup[Flag::MaxRAM] || liftsCaps(startup) || !startup.has(Trait::CountsOnly128Gi)) {
    return {prediction.memoryBytes};
  }
  const bool client = startup[Flag::NeverActAsServerClassMachine].on() && startup.has(Trait::ClientMachineCounts1Gi) &&
                      !startup[Flag::TieredCompilation] && !startup[Flag::TieredStopAtLevel];
  const CountedMemory cap =
      client ? CountedMemory{kGi, HeapBound::ClientMachine} : CountedMemory{128 * kGi, HeapBound::MaxRam};
  return prediction.memoryBytes > cap.bytes ? cap : CountedMemory{prediction.memoryBytes};
}

std::optional<std::int64_t> compressedOopsCap(const Startup& startup, Collector collector) {
  const Setting& compressed = startup[Flag::UseCompressedOops];
  if (compressed.off() || (liftsCaps(startup) && !compressed.on())) return std::nullopt;
  const Setting& objectAlignment = startup[Flag::ObjectAlignmentInBytes];
  const std::int64_t reach = 4 * kGi * (objectAlignment ? objectAlignment.value : 8);
  return reach - coarsestAlignment(startup, collector) - kHeapBaseBytes;
}

void fixHeap(const Setting& setting, std::int64_t bytes, Prediction& prediction) {
  prediction.maxHeapBytes = bytes;
  prediction.heapSource = HeapSource::Fixed;
  prediction.heapBound = HeapBound::None;
  prediction.heapOption = setting.option();
}

void shareMemory(const Startup& startup, const CountedMemory& memory, Prediction& prediction) {
  const Share small = shareOf(startup[Flag::MinRAMPercentage], startup[Flag::MinRAMFraction], 50);
  const bool isSmall = small.of(memory.bytes) < kBuiltInHeapBytes;
  const Share share = isSmall ? small : shareOf(startup[Flag::MaxRAMPercentage], startup[Flag::MaxRAMFraction], 25);
  prediction.heapPercent = share.percent;
  prediction.heapSource = share.setting != nullptr ? HeapSource::Share : HeapSource::Default;
  prediction.heapOption = share.setting != nullptr ? share.setting->option() : prediction.memoryOption;
  prediction.heapBound = isSmall ? HeapBound::SmallMemory : memory.bound;
  prediction.maxHeapBytes = share.of(memory.bytes);
  const auto bound = [&](std::int64_t bytes, HeapBound why) {
    prediction.maxHeapBytes = bytes;
    prediction.heapBound = why;
  };
  if (!isSmall && prediction.maxHeapBytes < kBuiltInHeapBytes) bound(kBuiltInHeapBytes, HeapBound::Floor);
  if (const Setting& limit = startup[Flag::ErgoHeapSizeLimit]; limit.on() && limit.value < prediction.maxHeapBytes) {
    fixHeap(limit, limit.value, prediction);
  }
  if (const auto cap = compressedOopsCap(startup, prediction.gc); cap && prediction.maxHeapBytes > *cap) {
    bound(*cap, HeapBound::CompressedOops);
  }
  const Setting& least = startup[startup[Flag::InitialHeapSize] ? Flag::InitialHeapSize : Flag::MinHeapSize];
  if (least.value > prediction.maxHeapBytes) fixHeap(least, least.value, prediction);
}

std::int64_t initialHeap(const Startup& startup, std::int64_t memoryBytes, std::int64_t maxHeapBytes) {
  if (const Setting& stated = startup[Flag::InitialHeapSize]; stated.on()) return stated.value;
  const Share share = shareOf(startup[Flag::InitialRAMPercentage], startup[Flag::InitialRAMFraction],
                              startup.has(Trait::StartsWithShareOfMemory) ? 100.0 / 64 : 0);
  const Setting& young = startup[Flag::NewSize];
  const std::int64_t generations = kBuiltInOldBytes + (young ? young.value : kBuiltInNewBytes);
  return std::min(std::max({share.of(memoryBytes), generations, startup[Flag::MinHeapSize].value}), maxHeapBytes);
}

Stop takeHalfOfMemory(const Startup& startup, Prediction& prediction) {
  const Setting& aggressive = startup[Flag::AggressiveHeap];
  const std::int64_t memory = prediction.visibleMemoryBytes;
  if (memory < 256 * kMi) {
    return StartFailure{cite(*aggressive.word) + " needs 256Mi of memory", "replace it with -XX:+UseParallelGC"};
  }
  if (startup[Flag::MaxHeapSize]) return std::nullopt;
  fixHeap(aggressive, std::min(memory / 2, memory - 160 * kMi), prediction);
  prediction.initialHeapBytes = prediction.maxHeapBytes;
  return std::nullopt;
}

}  // namespace

Stop sizeHeap(const Startup& startup, Prediction& prediction) {
  const Setting& stated = startup[Flag::MaxHeapSize];
  for (const Flag flag : {Flag::MaxHeapSize, Flag::MaxRAM, Flag::MaxRAMPercentage, Flag::MaxRAMFraction,
                          Flag::MinRAMPercentage, Flag::MinRAMFraction, Flag::ErgoHeapSizeLimit}) {
    prediction.heapMentioned |= startup[flag] || startup[flag].unknown;
    prediction.heapUnknown |= startup[flag].unknown && !stated;
  }
  if (startup[Flag::AggressiveHeap].on()) {
    if (Stop stop = takeHalfOfMemory(startup, prediction); stop || !stated) return stop;
  }
  const CountedMemory memory = countedMemory(startup, prediction);
  if (stated) {
    fixHeap(stated, stated.value, prediction);
  } else {
    shareMemory(startup, memory, prediction);
  }
  prediction.initialHeapBytes = initialHeap(startup, memory.bytes, prediction.maxHeapBytes);
  return std::nullopt;
}

}  // namespace ergoguard::jvm
