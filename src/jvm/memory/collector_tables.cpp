#include "jvm/memory/collector_tables.h"

#include <algorithm>
#include <array>

namespace ergoguard::jvm {
namespace {

struct CollectorCost {
  Collector gc;
  int sinceMajor;
  double fixedMi;
  double percentOfHeap;
};

// The last row that applies holds. CMS and Epsilon have no runs.
constexpr std::array kCollectorCosts = std::to_array<CollectorCost>({
    {Collector::Serial, 0, 0, 0.3},
    {Collector::Parallel, 0, 2, 1.8},
    {Collector::Parallel, 23, 2, 1.1},
    {Collector::G1, 0, 8, 4.9},
    {Collector::G1, 9, 8, 2.6},
    {Collector::G1, 12, 8, 4.0},
    {Collector::G1, 20, 8, 2.0},  // One mark bitmap in place of two.
    {Collector::Z, 0, 4, 0.5},
    {Collector::Shenandoah, 0, 4, 3.1},
    {Collector::CMS, 0, 8, 2.0},
});

constexpr double kZGrowthOfHeap = 0.08;
constexpr double kGcThreadMi = 0.5;
// A JVM starts its workers as it needs them, and a heap gives work to only so many.
constexpr double kHeapMiForEachThread = 64;

}  // namespace

double collectorMi(const Footprint& footprint) {
  const double heapMi = static_cast<double>(footprint.heapBytes) / kMi;
  double tables = 0;
  for (const CollectorCost& cost : kCollectorCosts) {
    if (cost.gc == footprint.gc && cost.sinceMajor <= footprint.jdk.major) {
      tables = cost.fixedMi + heapMi * cost.percentOfHeap / 100;
    }
  }
  if (footprint.gc == Collector::Serial || footprint.gc == Collector::Epsilon) return tables;
  return tables + kGcThreadMi * std::min<double>(footprint.gcThreads, heapMi / kHeapMiForEachThread);
}

double collectorGrowthMi(const Footprint& footprint) {
  return footprint.gc == Collector::Z ? static_cast<double>(footprint.heapBytes) / kMi * kZGrowthOfHeap : 0;
}

}  // namespace ergoguard::jvm
