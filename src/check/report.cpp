#include "check/report.h"

#include <unordered_set>

#include "base/text.h"

namespace ergoguard::check {

std::string Row::ownerName() const {
  const std::string& namespaceName = manifest->workload.namespaceName;
  return printable(fmt::format("{}{}{}/{}", namespaceName, namespaceName.empty() ? "" : "/", owner.kind, owner.name),
                   340);
}

std::string Row::subject() const {
  return fmt::format("{}, container {}", ownerName(), printable(verdict.container->name, 63));
}

std::string Row::sentence(const policy::Finding& finding) const {
  return fmt::format("{}: {}; {}", subject(), finding.message, toString(finding.remedy));
}

Totals Report::totals() const {
  Totals totals{.inputErrors = static_cast<int>(errors.size())};
  std::unordered_set<const input::Manifest*> topLevel;
  std::unordered_set<std::string> owners;
  for (const Row& row : rows) {
    if (row.folded) continue;
    const bool isOwned = row.manifest->isLive || row.manifest->workload.controller;
    if (isOwned ? owners.insert(row.ownerName()).second : topLevel.insert(row.manifest).second) ++totals.workloads;
    const policy::ContainerVerdict& verdict = row.verdict;
    ++totals.containers;
    if (verdict.launch.isJvm()) ++totals.jvms;
    const bool runs = verdict.prediction && verdict.prediction->starts();
    if (runs && verdict.collectorKnown && verdict.prediction->gc == jvm::Collector::Serial) ++totals.onSerial;
  }
  forEachFinding([&](const Row&, const policy::Finding& finding) {
    using enum policy::Severity;
    ++(finding.severity == Error ? totals.errors : finding.severity == Warning ? totals.warnings : totals.infos);
  });
  return totals;
}

std::string describe(const Totals& totals) {
  std::vector<std::string> counts;
  if (totals.errors > 0) counts.push_back(counted(totals.errors, "error"));
  if (totals.warnings > 0) counts.push_back(counted(totals.warnings, "warning"));
  if (totals.infos > 0) counts.push_back(fmt::format("{} info", totals.infos));
  return fmt::format("{}, {}, {}{}: {}{}", counted(totals.workloads, "workload"),
                     counted(totals.containers, "container"), counted(totals.jvms, "JVM"),
                     totals.onSerial > 0 ? fmt::format(" ({} on Serial)", totals.onSerial) : "",
                     counts.empty() ? "no findings" : join(counts, ", "),
                     totals.inputErrors > 0 ? "; " + counted(totals.inputErrors, "input error") : "");
}

}  // namespace ergoguard::check
