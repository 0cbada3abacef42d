// How each collector checks and rounds the sizes that it was asked for.
#include <algorithm>
#include <bit>

#include "jvm/numbers.h"
#include "jvm/start_failures.h"
#include "jvm/startup.h"

namespace ergoguard::jvm {
namespace {

constexpr std::int64_t kCardTablePageBytes = 2 * kMi;  // The heap that one page of the card table covers.
constexpr std::int64_t kTargetRegions = 2048;
constexpr std::int64_t kLargestRegionBytes = 32 * kMi;
constexpr std::int64_t kHugeRegionBytes = 512 * kMi;

std::int64_t powerOfTwo(std::int64_t bytes, bool roundUp) {
  const auto value = static_cast<std::uint64_t>(bytes);
  return static_cast<std::int64_t>(roundUp ? std::bit_ceil(value) : std::bit_floor(value));
}

std::int64_t g1RegionBytes(const Startup& startup, const Prediction& prediction) {
  const bool roundUp = startup.has(Trait::RoundsG1RegionsUp);
  if (const Setting& stated = startup[Flag::G1HeapRegionSize]; stated.on()) {
    const std::int64_t largest = startup.has(Trait::AllowsHugeG1Regions) ? kHugeRegionBytes : kLargestRegionBytes;
    return std::clamp(powerOfTwo(stated.value, roundUp), kMi, largest);
  }
  const std::int64_t heap =
      roundUp ? prediction.maxHeapBytes : (prediction.initialHeapBytes + prediction.maxHeapBytes) / 2;
  return std::clamp(powerOfTwo(heap / kTargetRegions, roundUp), kMi, kLargestRegionBytes);
}

std::int64_t alignmentOf(const Startup& startup, const Prediction& prediction) {
  switch (prediction.gc) {
    case Collector::G1:
      return std::max(g1RegionBytes(startup, prediction), kCardTablePageBytes);
    case Collector::Shenandoah:
      return std::clamp(powerOfTwo(prediction.maxHeapBytes / kTargetRegions, false), 256 * kKi, kLargestRegionBytes);
    case Collector::Epsilon:
      return 4 * kKi;
    default:
      return kCardTablePageBytes;
  }
}

// Serial, Parallel and CMS split the heap into two generations, and the old one has a least size.
void makeRoomForOld(const Startup& startup, Prediction& prediction) {
  const Setting& young = startup[Flag::NewSize];
  const bool parallel = prediction.gc == Collector::Parallel;
  const bool split = parallel || prediction.gc == Collector::Serial || prediction.gc == Collector::CMS;
  const bool fixed = startup[Flag::MaxHeapSize] || startup[Flag::AggressiveHeap].on();
  if (!young || !split || fixed || !startup.has(Trait::GrowsHeapForYoung)) return;
  const std::int64_t unit = parallel ? 512 * kKi : 64 * kKi;
  std::int64_t room = kHugeBytes;
  if (startup.has(Trait::FitsYoungToHeap) || startup[Flag::MaxNewSize]) room = prediction.maxHeapBytes;
  if (startup.has(Trait::FitsYoungToHeap) && young.fromCommandLine) room = prediction.initialHeapBytes;
  const std::int64_t both = std::min(young.value, room - unit) / unit * unit + kBuiltInOldBytes / unit * unit;
  prediction.maxHeapBytes = std::max(prediction.maxHeapBytes, alignUp(both, kCardTablePageBytes));
}

Stop checkSizes(const Startup& startup, const Prediction& prediction) {
  const Setting& most = startup[Flag::MaxHeapSize];
  const Setting& initial = startup[Flag::InitialHeapSize];
  const Setting& least = startup[Flag::MinHeapSize];
  if (prediction.maxHeapBytes < 2 * kMi) {
    if (prediction.heapSource == HeapSource::Fixed) return tooSmall(*prediction.heapOption, "heap");
    return StartFailure{fmt::format("a heap of {} is too small", formatBytes(prediction.maxHeapBytes)),
                        "give it more memory, or a larger share"};
  }
  for (const Setting* lower : {&initial, &least}) {
    if (lower->on() && lower->value < kMi) return tooSmall(lower->word->toOption(), "heap");
    if (most && lower->fromCommandLine && lower->value > most.value) {
      return above(*lower->word, cite(*most.word));
    }
  }
  if (initial.fromCommandLine && least.fromCommandLine && initial.on() && least.value > initial.value) {
    return above(*least.word, cite(*initial.word));
  }
  return std::nullopt;
}

}  // namespace

std::int64_t coarsestAlignment(const Startup& startup, Collector collector) {
  if (collector == Collector::G1 && startup.has(Trait::AllowsHugeG1Regions) &&
      (startup.has(Trait::ReservesForHugeG1Regions) || startup[Flag::G1HeapRegionSize])) {
    return kHugeRegionBytes;
  }
  return collector == Collector::G1 || collector == Collector::Shenandoah ? kLargestRegionBytes : kCardTablePageBytes;
}

Stop alignHeap(const Startup& startup, Prediction& prediction) {
  if (Stop stop = checkSizes(startup, prediction)) return stop;
  const std::int64_t alignment = alignmentOf(startup, prediction);
  prediction.initialHeapBytes = alignUp(prediction.initialHeapBytes, alignment);
  prediction.maxHeapBytes = alignUp(prediction.maxHeapBytes, alignment);
  if (prediction.initialHeapBytes > prediction.maxHeapBytes) {
    prediction.maxHeapBytes = prediction.initialHeapBytes;
    prediction.heapOption = startup[Flag::InitialHeapSize].option();
  }
  makeRoomForOld(startup, prediction);

  const Setting& soft = startup[Flag::SoftMaxHeapSize];
  if (soft.value > prediction.maxHeapBytes) {
    return above(*soft.word, fmt::format("the maximum heap of {}", formatBytes(prediction.maxHeapBytes)));
  }
  const bool heedsSoft = prediction.gc == Collector::Z || prediction.gc == Collector::Shenandoah;
  if (heedsSoft && soft.on() && soft.value < prediction.maxHeapBytes) prediction.softMaxHeapBytes = soft.value;
  return std::nullopt;
}

}  // namespace ergoguard::jvm
