#include <array>
#include <ostream>

#include <fmt/color.h>

#include "base/text.h"
#include "base/units.h"
#include "report/columns.h"
#include "report/formats.h"

namespace ergoguard::report {
namespace {

using Cells = std::vector<Cell>;

std::string locationOf(const check::Row& row) { return fmt::format("{}:{}", printable(row.file()), row.line); }

// GC, HEAP and WORKERS.
std::array<std::string, 3> outcomeOf(const policy::ContainerVerdict& verdict) {
  if (!verdict.prediction) return {"OpenJ9", "?", "?"};
  const jvm::Prediction& prediction = *verdict.prediction;
  if (!prediction.starts()) return {"no start", "-", "-"};
  const std::string workers = prediction.parallelGCThreads > 0 ? std::to_string(prediction.parallelGCThreads) : "-";
  return {verdict.collectorKnown ? std::string(toString(prediction.gc)) : "?",
          verdict.heapKnown ? formatBytes(prediction.maxHeapBytes) : "?", verdict.collectorKnown ? workers : "?"};
}

Cells cellsOf(const check::Row& row) {
  const policy::ContainerVerdict& verdict = row.verdict;
  const jvm::Limits& limits = verdict.machine.limits;
  const image::JdkEstimate& jdk = verdict.launch.jdk;
  const auto [gc, heap, workers] = outcomeOf(verdict);
  const bool countsPods = row.pods > 1 || (row.pods == 1 && row.owner.kind != "Pod");
  return {{row.ownerName() + (countsPods ? fmt::format(" ({})", counted(row.pods, "Pod")) : "")},
          {printable(verdict.container->name, 63)},
          {toString(jdk.likely) + (jdk.assumed ? "?" : "")},
          {limits.cpuMillis ? formatCpu(*limits.cpuMillis) : "-"},
          {limits.memoryBytes ? formatBytes(*limits.memoryBytes) : "-"},
          {gc},
          {heap},
          {workers},
          {locationOf(row)}};
}

void writeJvms(const check::Report& report, const Output& output) {
  std::vector<Cells> table = {
      {{"WORKLOAD"}, {"CONTAINER"}, {"JDK"}, {"CPU"}, {"MEMORY"}, {"GC"}, {"HEAP"}, {"WORKERS"}, {"LOCATION"}}};
  for (const check::Row& row : report.rows) {
    if (!row.folded && row.verdict.launch.isJvm()) table.push_back(cellsOf(row));
  }
  if (table.size() == 1) return;
  writeColumns(table, output);
  output.stream << '\n';
}

fmt::text_style styleOf(policy::Severity severity) {
  using enum fmt::terminal_color;
  if (severity == policy::Severity::Info) return fg(cyan);
  return fg(severity == policy::Severity::Error ? red : yellow) | fmt::emphasis::bold;
}

}  // namespace

void writeTable(const check::Report& report, const Output& output) {
  std::ostream& out = output.stream;
  writeJvms(report, output);
  report.forEachFinding([&](const check::Row& row, const policy::Finding& finding) {
    const fmt::text_style style = output.colour ? styleOf(finding.severity) : fmt::text_style();
    out << fmt::format("{}: {}: {} [{}]\n  {}\n  remedy: {}\n\n", locationOf(row),
                       fmt::styled(toString(finding.severity), style), row.subject(), finding.rule, finding.message,
                       toString(finding.remedy));
  });
  out << describe(report.totals()) << '\n';
}

}  // namespace ergoguard::report
