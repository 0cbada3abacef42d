#include "kube/pod_reader.h"

#include <algorithm>

#include "base/text.h"
#include "kube/quantity.h"

namespace ergoguard::kube {
namespace {

// Kubernetes adds fields, so an unknown key is fine. One that is nearly a known one would be a limit silently lost.
void rejectMisspellings(const Json& map, std::string_view first, std::string_view second) {
  for (const auto& [key, value] : map.fields()) {
    if (key != first && key != second && key != "claims" && closest(key, {first, second})) {
      value.reject(Json::unknown("key", key, {first, second}));
    }
  }
}

Resources readRequirements(const Json& resources) {
  rejectMisspellings(resources, "limits", "requests");
  return readResources(resources["limits"], resources["requests"]);
}

// A NUL would pass for kUnreadable, and no process can be given one.
std::string readProcessText(const Json& value) {
  std::string text = value.text();
  std::erase(text, '\0');
  return text;
}

std::vector<std::string> readArguments(const Json& list) {
  std::vector<std::string> arguments;
  for (const Json& item : list.items()) arguments.push_back(readProcessText(item));
  return arguments;
}

EnvFrom readEnvFrom(const Json& entry) {
  const std::string prefix = entry["prefix"].text();
  if (const Json map = entry["configMapRef"]) return {Source::ConfigMap, map["name"].text(), prefix};
  if (const Json secret = entry["secretRef"]) return {Source::Secret, secret["name"].text(), prefix};
  return {Source::Other, "", prefix};
}

void readHandlers(const Json& container, Container& into) {
  const auto add = [&](const Json& handler, bool isProbe) {
    if (!handler.isObject()) return;
    if (const Json exec = handler["exec"]; exec.isObject() && exec["command"].isArray())
      into.handlers.push_back({readArguments(exec["command"]), isProbe});
    if (const Json get = handler["httpGet"]; get.isObject() && !into.probesActuator)
      into.probesActuator = contains(get["path"].text(), "/actuator");
  };
  for (const std::string_view probe : {"startupProbe", "readinessProbe", "livenessProbe"}) add(container[probe], true);
  if (const Json hooks = container["lifecycle"]; hooks.isObject()) {
    for (const std::string_view hook : {"postStart", "preStop"}) add(hooks[hook], false);
  }
}

Container readContainer(const Json& object, Role role, std::string pointer) {
  Container container{.name = object["name"].text(),
                      .image = object["image"].text(),
                      .role = role == Role::Init && object["restartPolicy"].text() == "Always" ? Role::Sidecar : role,
                      .command = readArguments(object["command"]),
                      .args = readArguments(object["args"]),
                      .resources = readRequirements(object["resources"]),
                      .pointer = std::move(pointer)};
  readHandlers(object, container);
  const std::vector<Json> env = object["env"].items();
  container.env.reserve(env.size());
  for (const Json& entry : env) container.env.push_back(readEnvVar(entry));
  for (const Json& entry : object["envFrom"].items()) container.envFrom.push_back(readEnvFrom(entry));
  for (const Json& mount : object["volumeMounts"].items()) {
    container.mounts.push_back({mount["name"].text(), mount["mountPath"].text(), mount["subPath"].text()});
  }
  for (const Json& policy : object["resizePolicy"].items()) {
    const bool restarts = policy["restartPolicy"].text() == "RestartContainer";
    const std::string resource = policy["resourceName"].text();
    if (resource == "cpu") container.restartsOnCpuResize = restarts;
    if (resource == "memory") container.restartsOnMemoryResize = restarts;
  }
  return container;
}

Volume readVolume(const Json& object) {
  const Json map = object["configMap"];
  Volume volume{.name = object["name"].text(), .configMap = map["name"].text()};
  for (const Json& item : map["items"].items()) volume.keysByPath[item["path"].text()] = item["key"].text();
  if (const Json empty = object["emptyDir"]; empty.isObject() && empty["medium"].text() == "Memory") {
    if (const Result<std::int64_t> size = parseBytes(empty["sizeLimit"].text())) volume.memoryBytes = *size;
  }
  return volume;
}

constexpr std::string_view kArchitectureLabel = "kubernetes.io/arch";

bool allowsX86(const Json& term) {
  return std::ranges::all_of(term["matchExpressions"].items(), [](const Json& expression) {
    if (!expression["key"].text().ends_with(kArchitectureLabel)) return true;
    const bool isNamed = std::ranges::count(expression["values"].texts(), "amd64") > 0;
    return expression["operator"].text() != (isNamed ? "NotIn" : "In");
  });
}

bool mayRunOnX86(const StringMap& nodeSelector, const Json& affinity) {
  const auto excludes = [](const auto& label) {
    return label.first.ends_with(kArchitectureLabel) && label.second != "amd64";
  };
  const std::vector<Json> terms =
      affinity["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"].items();
  return std::ranges::none_of(nodeSelector, excludes) && (terms.empty() || std::ranges::any_of(terms, allowsX86));
}

}  // namespace

EnvVar readEnvVar(const Json& entry) {
  EnvVar variable{.name = entry["name"].text(), .value = readProcessText(entry["value"])};
  const Json from = entry["valueFrom"];
  if (!from || !variable.value.empty()) return variable;
  const auto set = [&](Source source, const Json& object, const Json& key) {
    variable.source = source;
    variable.object = object.text();
    variable.key = key.text();
  };
  variable.source = Source::Other;
  if (const Json map = from["configMapKeyRef"]) set(Source::ConfigMap, map["name"], map["key"]);
  if (const Json secret = from["secretKeyRef"]) set(Source::Secret, secret["name"], secret["key"]);
  if (const Json field = from["fieldRef"]) {
    variable.source = Source::Field;
    variable.key = field["fieldPath"].text();
  }
  if (const Json resource = from["resourceFieldRef"]) {
    set(Source::Resource, resource["containerName"], resource["resource"]);
    variable.divisor = resource["divisor"].text();
  }
  return variable;
}

Pod readPod(const Json& object) {
  const Json metadata = object["metadata"];
  const Json spec = object["spec"];
  const std::string restartPolicy = spec["restartPolicy"].text();
  Pod pod{.labels = readStringMap(metadata["labels"]),
          .annotations = readStringMap(metadata["annotations"]),
          .nodeSelector = readStringMap(spec["nodeSelector"]),
          .restartsAlways = restartPolicy.empty() || restartPolicy == "Always",
          .resources = readRequirements(spec["resources"]),
          .pointer = object.pointer()};
  pod.mayRunOnX86 = mayRunOnX86(pod.nodeSelector, spec["affinity"]);
  const std::vector<Json> inits = spec["initContainers"].items();
  const std::vector<Json> apps = spec["containers"].items();
  pod.containers.reserve(inits.size() + apps.size());
  const auto readList = [&](const std::vector<Json>& items, const std::string& list, Role role) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      pod.containers.push_back(readContainer(items[index], role, list + std::to_string(index)));
    }
  };
  readList(inits, pod.pointer + "/spec/initContainers/", Role::Init);
  readList(apps, pod.pointer + "/spec/containers/", Role::App);
  for (const Json& item : spec["volumes"].items()) pod.volumes.push_back(readVolume(item));
  return pod;
}

Resources readResources(const Json& limits, const Json& requests) {
  rejectMisspellings(limits, "cpu", "memory");
  rejectMisspellings(requests, "cpu", "memory");
  const auto unlessZero = [](std::optional<std::int64_t> limit) { return limit == 0 ? std::nullopt : limit; };
  const Json memoryLimit = limits["memory"];
  return {.cpuLimitMillis = unlessZero(limits["cpu"].as(parseMillis)),
          .cpuRequestMillis = requests["cpu"].as(parseMillis),
          .memoryLimitBytes = unlessZero(memoryLimit.as(parseBytes)),
          .memoryRequestBytes = requests["memory"].as(parseBytes),
          .memoryLimitText = memoryLimit.text()};
}

StringMap readStringMap(const Json& map) {
  StringMap strings;
  for (const auto& [key, value] : map.fields()) strings.insert_or_assign(std::string(key), value.text());
  return strings;
}

}  // namespace ergoguard::kube
