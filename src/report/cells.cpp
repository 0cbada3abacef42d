#include "report/cells.h"

#include <algorithm>

#include "base/text.h"
#include "base/units.h"

namespace ergoguard::report {
namespace {

// GC, HEAP and WORKERS.
std::array<std::string, 3> outcomeOf(const policy::ContainerVerdict& verdict) {
  if (!verdict.prediction) return {"OpenJ9", "?", "?"};
  const jvm::Prediction& prediction = *verdict.prediction;
  if (!prediction.starts()) return {"no start", "-", "-"};
  const std::string workers = prediction.parallelGCThreads > 0 ? std::to_string(prediction.parallelGCThreads) : "-";
  return {verdict.collectorKnown ? std::string(toString(prediction.gc)) : "?",
          verdict.heapKnown ? formatBytes(prediction.maxHeapBytes) : "?", verdict.collectorKnown ? workers : "?"};
}

}  // namespace

std::array<std::string, kHeadings.size()> cellsOf(const check::Row& row) {
  const policy::ContainerVerdict& verdict = row.verdict;
  const jvm::Limits& limits = verdict.machine.limits;
  const image::JdkEstimate& jdk = verdict.launch->jdk;
  auto [gc, heap, workers] = outcomeOf(verdict);
  if (const launch::Observed* observed = row.observed()) {
    if (observed->gc && toString(*observed->gc) != gc)
      gc = fmt::format("{} (predicted {})", toString(*observed->gc), gc);
    if (observed->maxHeapBytes && heap == "?") heap = formatBytes(*observed->maxHeapBytes);
  }
  const bool countsPods = row.pods > 1 || (row.pods == 1 && row.owner.kind != "Pod");
  return {row.ownerName() + (countsPods ? fmt::format(" ({})", counted(row.pods, "Pod")) : ""),
          printable(verdict.container->name, 63),
          toString(jdk.likely) + (jdk.assumed ? "?" : ""),
          limits.cpuMillis ? formatCpu(*limits.cpuMillis) : "-",
          limits.memoryBytes ? formatBytes(*limits.memoryBytes) : "-",
          gc,
          heap,
          workers};
}

std::string describe(const input::Place& place) {
  return printable(place.file) + (place.line > 0 ? fmt::format(":{}", place.line) : "");
}

std::string recommendationOf(const check::Row& row) {
  const launch::Observed* observed = row.observed();
  if (observed == nullptr || !observed->isJvm()) return "";
  const std::string data = fmt::format("{:.1f} days of data", observed->days);
  if (!row.recommended)
    return "no size is recommended on " + data +
           (observed->liveHeapBytes && observed->outsideHeapBytes ? ""
                                                                  : " that lack a collection or cAdvisor's figures");
  return fmt::format("a limit of {} with {}, from {}", formatBytes(row.recommended->memoryBytes),
                     join(row.recommended->options, " "), data);
}

std::vector<const check::Row*> worstFirst(const check::Report& report) {
  std::vector<const check::Row*> rows;
  for (const check::Row& row : report.rows) {
    if (!row.folded && row.verdict.launch->isJvm()) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, std::greater(), [](const check::Row* row) {
    const std::vector<policy::Finding>& findings = row->verdict.findings;
    return std::tuple(row->oomKills, findings.empty() ? policy::Severity::Off : findings.front().severity, row->pods);
  });
  return rows;
}

}  // namespace ergoguard::report
