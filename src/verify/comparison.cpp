#include "verify/comparison.h"

#include <algorithm>

namespace ergoguard::verify {
namespace {

Comparison compareTexts(Aspect aspect, std::string observed, std::string predicted) {
  const bool differs = !observed.empty() && !predicted.empty() && observed != predicted;
  return {aspect, std::move(observed), std::move(predicted), differs};
}

Comparison compareCounts(Aspect aspect, std::optional<std::int64_t> observed, int predicted) {
  return compareTexts(aspect, observed ? std::to_string(*observed) : "",
                      predicted > 0 ? std::to_string(predicted) : "");
}

Comparison compareHeaps(const Observed& observed, std::optional<std::int64_t> predicted) {
  const std::optional<std::int64_t> seen = observed.maxHeapBytes;
  Comparison heaps{Aspect::Heap, seen ? formatBytes(*seen) : "", predicted ? formatBytes(*predicted) : ""};
  if (!seen || !predicted) return heaps;
  heaps.differs = *predicted < *seen || *predicted > *seen + observed.heapSlackBytes;
  if (heaps.differs && heaps.observed == heaps.predicted) {
    return {Aspect::Heap, std::to_string(*seen), std::to_string(*predicted), true};
  }
  if (!heaps.differs && *seen != *predicted) heaps.observed += " before rounding";
  return heaps;
}

}  // namespace

std::vector<Comparison> compare(const Observed& observed, const jvm::Prediction& prediction,
                                const policy::ContainerVerdict& verdict) {
  const bool started = observed.starts.value_or(true);
  if (!started || !prediction.starts()) {
    return {compareTexts(Aspect::Starts, started ? "yes" : "no", prediction.starts() ? "yes" : "no")};
  }
  const bool known = verdict.collectorKnown;
  std::vector<Comparison> rows = {
      compareTexts(Aspect::Collector, std::string(observed.gc ? toString(*observed.gc) : ""),
                   std::string(known ? toString(prediction.gc) : "")),
      compareCounts(Aspect::Cpus, observed.cpus, prediction.cpus),
      compareHeaps(observed, verdict.heapKnown ? std::optional(prediction.maxHeapBytes) : std::nullopt),
      compareCounts(Aspect::ParallelWorkers, observed.parallelWorkers, known ? prediction.parallelGCThreads : 0),
      compareCounts(Aspect::ConcurrentWorkers, observed.concurrentWorkers, known ? prediction.concGCThreads : 0)};
  std::erase_if(rows, [](const Comparison& row) { return row.observed.empty() && row.predicted.empty(); });
  return rows;
}

int countDifferences(const std::vector<Comparison>& comparisons) {
  return static_cast<int>(std::ranges::count_if(comparisons, &Comparison::differs));
}

}  // namespace ergoguard::verify
