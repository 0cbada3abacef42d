#include "report/formats.h"
#include "report/json_list.h"
#include "report/memory.h"
#include "report/prediction_json.h"

namespace ergoguard::report {
namespace {

using nlohmann::ordered_json;

ordered_json predictionOf(const policy::ContainerVerdict& verdict) {
  if (!verdict.prediction) return nullptr;
  ordered_json json = toJson(*verdict.prediction, verdict.launch.jdk.likely, verdict.machine, assumptions(verdict));
  if (!verdict.heapKnown) json["maxHeapBytes"] = nullptr;
  if (!verdict.collectorKnown) json["gc"] = json["parallelGCThreads"] = json["concGCThreads"] = nullptr;
  return json;
}

ordered_json runtimeOf(const launch::Launch& launch) {
  using enum image::Runtime;
  if (launch.runtime == None) return nullptr;
  return launch.runtime == HotSpot ? "HotSpot" : launch.runtime == OpenJ9 ? "OpenJ9" : "native";
}

ordered_json textOrNull(const std::string& text) { return text.empty() ? ordered_json() : ordered_json(text); }

ordered_json findingOf(const policy::Finding& finding) {
  return {{"rule", finding.rule},
          {"severity", toString(finding.severity)},
          {"message", finding.message},
          {"remedy", toString(finding.remedy)}};
}

ordered_json entryOf(const check::Row& row) {
  const kube::Workload& workload = row.manifest->workload;
  const policy::ContainerVerdict& verdict = row.verdict;
  ordered_json entry;
  entry["file"] = row.file();
  entry["line"] = row.line;
  entry["kind"] = workload.kind;
  entry["namespace"] = workload.namespaceName;
  entry["name"] = workload.name;
  entry["container"] = verdict.container->name;
  entry["owner"] = row.owner.kind + "/" + row.owner.name;
  entry["folded"] = row.folded;
  entry["jvm"] = verdict.launch.isJvm();
  entry["runtime"] = runtimeOf(verdict.launch);
  entry["evidence"] = textOrNull(verdict.launch.evidence);
  entry["profile"] = textOrNull(verdict.launch.profile);
  entry["injected"] = textOrNull(verdict.injection ? verdict.injection->flags : "");
  entry["prediction"] = predictionOf(verdict);
  entry["outsideHeap"] = toJson(outsideHeap(verdict));
  ordered_json& findings = entry["findings"] = ordered_json::array();
  for (const policy::Finding& finding : verdict.findings) findings.push_back(findingOf(finding));
  ordered_json& excepted = entry["excepted"] = ordered_json::array();
  for (const auto& [finding, reason, until] : verdict.excepted) {
    excepted.push_back(findingOf(finding));
    excepted.back().update({{"reason", reason}, {"until", textOrNull(until)}});
  }
  return entry;
}

}  // namespace

void writeJson(const check::Report& report, const Output& output) {
  std::ostream& out = output.stream;
  out << "{\n  \"containers\": ";
  JsonList containers(out, 1);
  for (const check::Row& row : report.rows) containers.add(entryOf(row));
  containers.close();

  out << ",\n  \"errors\": ";
  JsonList errors(out, 1);
  for (const Error& error : report.errors) {
    errors.add({{"file", error.file}, {"line", error.line}, {"message", describeCause(error)}});
  }
  errors.close();

  const check::Totals totals = report.totals();
  const ordered_json sums = {{"workloads", totals.workloads}, {"containers", totals.containers},
                             {"jvms", totals.jvms},           {"onSerial", totals.onSerial},
                             {"error", totals.errors},        {"warning", totals.warnings},
                             {"info", totals.infos}};
  out << ",\n  \"totals\": " << dumpAt(sums, 1) << "\n}\n";
}

}  // namespace ergoguard::report
