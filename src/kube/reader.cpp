#include "kube/reader.h"

#include <algorithm>

#include "base/text.h"
#include "kube/pod_reader.h"
#include "kube/resize_history.h"

namespace ergoguard::kube {
namespace {

const std::vector<TemplateKind>& builtInKinds() {
  static const std::vector<TemplateKind> kinds = {
      {"", "Pod", {}},
      {"", "ReplicationController", {"spec", "template"}},
      {"apps", "Deployment", {"spec", "template"}},
      {"apps", "StatefulSet", {"spec", "template"}},
      {"apps", "DaemonSet", {"spec", "template"}},
      {"apps", "ReplicaSet", {"spec", "template"}},
      {"batch", "Job", {"spec", "template"}},
      {"batch", "CronJob", {"spec", "jobTemplate", "spec", "template"}},
      {"argoproj.io", "Rollout", {"spec", "template"}},
      {"serving.knative.dev", "Service", {"spec", "template"}},
  };
  return kinds;
}

const TemplateKind* findKind(const std::vector<TemplateKind>& kinds, const Workload& workload) {
  // Old manifests still name the group that apps grew out of.
  const std::string_view group = workload.group == "extensions" ? std::string_view("apps") : workload.group;
  const auto found = std::ranges::find_if(
      kinds, [&](const TemplateKind& kind) { return kind.group == group && kind.kind == workload.kind; });
  return found == kinds.end() ? nullptr : &*found;
}

// The others can be large: kubectl keeps a copy of the whole manifest in one.
StringMap readOwnAnnotations(const Json& annotations) {
  StringMap own;
  if (!annotations.isObject()) return own;
  for (const auto& [key, value] : annotations.fields()) {
    if (key.starts_with(kAnnotationPrefix)) own.insert_or_assign(std::string(key), value.text());
  }
  return own;
}

std::optional<Owner> readController(const Json& metadata) {
  for (const Json& owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].boolean().value_or(false)) return Owner{owner["kind"].text(), owner["name"].text()};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Workload> readWorkload(const Json& object, const std::vector<TemplateKind>& customKinds) {
  const std::string apiVersion = object["apiVersion"].text();
  Workload workload{.group = contains(apiVersion, "/") ? apiVersion.substr(0, apiVersion.find('/')) : "",
                    .kind = object["kind"].text()};
  const TemplateKind* kind = findKind(customKinds, workload);
  if (kind == nullptr) kind = findKind(builtInKinds(), workload);
  if (kind == nullptr) return std::nullopt;

  const Json metadata = object["metadata"];
  workload.namespaceName = metadata["namespace"].text();
  workload.name = metadata["name"].text();
  if (workload.name.empty()) workload.name = metadata["generateName"].text();
  workload.controller = readController(metadata);

  Json podTemplate = object;
  for (const std::string& key : kind->path) podTemplate = podTemplate[key];
  if (!podTemplate["spec"]) return std::nullopt;
  workload.pod = readPod(podTemplate);
  if (workload.isPod()) {
    readResizeHistory(object, workload.pod);
  } else {
    workload.annotations = readOwnAnnotations(metadata["annotations"]);
  }
  if (workload.group == "batch") workload.pod.restartsAlways = false;
  return workload;
}

StringMap readConfigMapData(const Json& object) { return readStringMap(object["data"]); }

LimitRange readLimitRange(const Json& object) {
  LimitRange range{.name = object["metadata"]["name"].text()};
  for (const Json& item : object["spec"]["limits"].items()) {
    if (item["type"].text() != "Container") continue;
    // The API server fills a missing default from max, and a missing default request from the default, then min.
    const Resources bounds = readResources(item["max"], item["min"]);
    const Resources stated = readResources(item["default"], item["defaultRequest"]);
    const auto fill = [](std::optional<std::int64_t>& value,
                         std::initializer_list<std::optional<std::int64_t>> choices) {
      const auto* first = std::ranges::find_if(choices, [](const auto& choice) { return choice.has_value(); });
      if (first != choices.end()) value = *first;
    };
    Resources& defaults = range.defaults;
    fill(defaults.cpuLimitMillis, {stated.cpuLimitMillis, bounds.cpuLimitMillis});
    fill(defaults.memoryLimitBytes, {stated.memoryLimitBytes, bounds.memoryLimitBytes});
    fill(defaults.cpuRequestMillis, {stated.cpuRequestMillis, defaults.cpuLimitMillis, bounds.cpuRequestMillis});
    fill(defaults.memoryRequestBytes,
         {stated.memoryRequestBytes, defaults.memoryLimitBytes, bounds.memoryRequestBytes});
    defaults.memoryLimitText = (stated.memoryLimitBytes ? stated : bounds).memoryLimitText;
  }
  return range;
}

}  // namespace ergoguard::kube
