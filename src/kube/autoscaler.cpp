#include "kube/autoscaler.h"

#include <algorithm>

#include "base/characters.h"
#include "kube/quantity.h"

namespace ergoguard::kube {
namespace {

// YAML 1.1 reads a bare Off as false, and so does the API server, which then refuses it. What is meant is plain.
bool isOff(const Json& mode) { return isOneOf(mode.text(), {"Off", "false"}); }

Autoscaler::Policy readScalingPolicy(const Json& entry) {
  const auto range = [&](const std::string& resource, auto parse) {
    const Json controlled = entry["controlledResources"];
    return Autoscaler::Range{
        .controlled = !isOff(entry["mode"]) && (!controlled || std::ranges::count(controlled.texts(), resource) > 0),
        .least = entry["minAllowed"][resource].as(parse),
        .most = entry["maxAllowed"][resource].as(parse)};
  };
  return {entry["containerName"].text(), entry["controlledValues"].text() != "RequestsOnly", range("cpu", parseMillis),
          range("memory", parseBytes)};
}

}  // namespace

Autoscaler::Policy Autoscaler::policyFor(const Container& container) const {
  // It leaves init containers alone, sidecars among them.
  if (container.role != Role::App) return {.cpu = {.controlled = false}, .memory = {.controlled = false}};
  auto found = std::ranges::find(policies, container.name, &Policy::container);
  if (found == policies.end()) found = std::ranges::find(policies, "*", &Policy::container);
  return found == policies.end() ? Policy{} : *found;
}

std::optional<Autoscaler> readAutoscaler(const Json& object) {
  if (object["kind"].text() != "VerticalPodAutoscaler" ||
      !object["apiVersion"].text().starts_with("autoscaling.k8s.io/"))
    return std::nullopt;
  const Json spec = object["spec"];
  if (isOff(spec["updatePolicy"]["updateMode"])) return std::nullopt;
  Autoscaler autoscaler{object["metadata"]["name"].text(), spec["targetRef"]["kind"].text(),
                        spec["targetRef"]["name"].text()};
  for (const Json& entry : spec["resourcePolicy"]["containerPolicies"].items())
    autoscaler.policies.push_back(readScalingPolicy(entry));
  return autoscaler;
}

}  // namespace ergoguard::kube
