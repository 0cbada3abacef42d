#include "verify/flag_dump.h"

#include <algorithm>

#include "base/characters.h"
#include "verify/scan.h"

namespace ergoguard::verify {
namespace {

constexpr std::pair<std::string_view, jvm::Collector> kFlagsOfCollectors[] = {
    {"UseG1GC", jvm::Collector::G1},
    {"UseParallelGC", jvm::Collector::Parallel},
    {"UseParallelOldGC", jvm::Collector::Parallel},
    {"UseZGC", jvm::Collector::Z},
    {"UseShenandoahGC", jvm::Collector::Shenandoah},
    {"UseConcMarkSweepGC", jvm::Collector::CMS},
    {"UseEpsilonGC", jvm::Collector::Epsilon}};

}  // namespace

bool FlagDump::read(std::string_view line) { return readOptionLine(line) || readTableRow(line); }

// "size_t MaxHeapSize = 268435456 {product} {ergonomic}", with ":=" on JDK 8.
bool FlagDump::readTableRow(std::string_view line) {
  if (!line.ends_with('}') || !contains(line, "= ") || !contains(line, " {")) return false;
  const std::vector<std::string_view> words = split(line);
  if (words.size() < 5 || (words[2] != "=" && words[2] != ":=")) return false;
  keep(words[1], words[3]);
  if (words[1] == "MaxHeapSize") early_ = false;
  return true;
}

bool FlagDump::readOptionLine(std::string_view line) {
  const bool headsLog = line.starts_with("CommandLine flags: ");
  // A start script that echoes its options is not the JVM, which always lists both sizes.
  if (!(headsLog || line.starts_with("-XX:")) || !contains(line, "-XX:InitialHeapSize=") ||
      !contains(line, "-XX:MaxHeapSize=")) {
    return false;
  }
  values_.clear();
  isOptionLine_ = true;
  for (std::string_view word : split(line)) {
    if (!word.starts_with("-XX:")) continue;
    word = textAfter(word, "-XX:");
    if (word.starts_with('+')) {
      keep(word.substr(1), "true");
    } else {
      keep(word.substr(0, word.find('=')), textAfter(word, "="));
    }
  }
  early_ = headsLog || values_.contains("PrintCommandLineFlags");
  return true;
}

// Only the flags that are read, so that memory does not grow with the input.
void FlagDump::keep(std::string_view flag, std::string_view value) {
  const bool isRead = isOneOf(flag, {"UseSerialGC", "MaxHeapSize", "G1HeapRegionSize", "ActiveProcessorCount",
                                     "ParallelGCThreads", "ConcGCThreads", "PrintCommandLineFlags"}) ||
                      std::ranges::any_of(kFlagsOfCollectors, [&](const auto& row) { return row.first == flag; });
  if (isRead) values_.insert_or_assign(std::string(flag), value);
}

std::optional<std::int64_t> FlagDump::positive(std::string_view flag) const {
  const auto found = values_.find(flag);
  const std::optional<std::int64_t> value = found != values_.end() ? numberAfter(found->second, "") : std::nullopt;
  return value > 0 ? value : std::nullopt;
}

// JDK 8 falls back to Serial without setting any flag.
jvm::Collector FlagDump::collector() const {
  for (const auto& [flag, gc] : kFlagsOfCollectors) {
    if (const auto found = values_.find(flag); found != values_.end() && found->second == "true") return gc;
  }
  return jvm::Collector::Serial;
}

void FlagDump::addTo(Observed& observed) const {
  const jvm::Collector gc = collector();
  const std::optional<std::int64_t> heap = positive("MaxHeapSize");
  // Someone may have passed the table through grep, so only one that shows a collector's flags can rule them out.
  const auto serial = values_.find("UseSerialGC");
  const bool isWhole =
      serial == values_.end() ? isOptionLine_ : serial->second == "true" || values_.contains("UseParallelGC");
  if (gc != jvm::Collector::Serial || isWhole) observed.gc = gc;
  if (heap && !(early_ && observed.maxHeapBytes)) {
    observed.maxHeapBytes = heap;
    // No collector rounds by more than a region, and none picks a region above a 1024th of the heap.
    const std::int64_t region = std::max({2 * kMi, *heap / 1024, positive("G1HeapRegionSize").value_or(0)});
    observed.heapSlackBytes = early_ ? region - 1 : 0;
  }
  if (const auto cpus = positive("ActiveProcessorCount")) observed.cpus = cpus;
  if (observed.gc == jvm::Collector::Serial || observed.gc == jvm::Collector::Epsilon) return;
  if (const auto workers = positive("ParallelGCThreads")) observed.parallelWorkers = workers;
  if (const auto workers = positive("ConcGCThreads"); workers && gc != jvm::Collector::Parallel) {
    observed.concurrentWorkers = workers;
  }
}

}  // namespace ergoguard::verify
