#include "lookup/revisions.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "http/client/client.h"
#include "kube/pod_reader.h"
#include "lookup/oci.h"

namespace ergoguard::lookup {
namespace {

constexpr std::string_view kTemplateHash = "pod-template-hash";

// A controller adds the first to its copy. `kubectl rollout restart` adds the second, and `helm rollback` leaves it.
constexpr std::array<std::string_view, 2> kBookkeeping = {kTemplateHash, "kubectl.kubernetes.io/restartedAt"};

std::string digestOfTemplate(const Json& podTemplate) {
  std::string text = podTemplate["spec"].canonical();
  for (const std::string_view map : {"labels", "annotations"}) {
    for (const auto& [key, value] : kube::readStringMap(podTemplate["metadata"][map])) {
      if (std::ranges::count(kBookkeeping, key) == 0) text += fmt::format("{} {} {} {}", map, key, value.size(), value);
    }
  }
  return digestOf(text);
}

std::optional<Json> controllerOf(const Json& object) {
  for (const Json& owner : object["metadata"]["ownerReferences"].items()) {
    if (owner["controller"].boolean().value_or(false)) return owner;
  }
  return std::nullopt;
}

std::string byName(const std::string& name) { return "fieldSelector=" + http::percentEncoded("metadata.name=" + name); }

std::string byLabels(const kube::StringMap& labels) {
  std::vector<std::string> terms;
  for (const auto& [key, value] : labels) terms.push_back(fmt::format("{}={}", key, value));
  return "labelSelector=" + http::percentEncoded(join(terms, ","));
}

std::shared_ptr<const kube::Pod> limitsOf(const Json& podTemplate) {
  const kube::Pod whole = kube::readPod(podTemplate);
  kube::Pod limits{.resources = whole.resources};
  for (const kube::Container& container : whole.containers) {
    limits.containers.push_back({.name = container.name, .resources = container.resources});
  }
  return std::make_shared<const kube::Pod>(std::move(limits));
}

}  // namespace

std::optional<RevisionQuery> revisionReturnedTo(const kube::Workload& workload, const Json& object, const Json& old) {
  const bool isDeployment = workload.kind == "Deployment";
  if (workload.group != "apps" || (!isDeployment && workload.kind != "StatefulSet" && workload.kind != "DaemonSet"))
    return std::nullopt;
  RevisionQuery query{.inReplicaSets = isDeployment,
                      .namespaceName = workload.namespaceName,
                      .selector = byLabels(kube::readStringMap(old["spec"]["selector"]["matchLabels"])),
                      .ownerUid = old["metadata"]["uid"].text(),
                      .templateDigest = digestOfTemplate(object["spec"]["template"])};
  if (query.templateDigest == digestOfTemplate(old["spec"]["template"])) return std::nullopt;
  return query;
}

std::optional<RevisionQuery> revisionThatMade(const kube::Workload& pod, const Json& object) {
  const std::optional<Json> owner = controllerOf(object);
  // The VerticalPodAutoscaler leaves this annotation where it has replaced the template's resources.
  if (!owner || (*owner)["apiVersion"].text() != "apps/v1" || pod.pod.annotations.contains("vpaUpdates"))
    return std::nullopt;
  const std::string kind = (*owner)["kind"].text();
  const std::string uid = (*owner)["uid"].text();
  // A ReplicaSet that no Deployment made may have been edited since.
  if (kind == "ReplicaSet" && pod.pod.labels.contains(kTemplateHash)) {
    return RevisionQuery{.inReplicaSets = true,
                         .namespaceName = pod.namespaceName,
                         .selector = byName((*owner)["name"].text()),
                         .uid = uid};
  }
  // In a StatefulSet's Pod, this label is the revision's name. A DaemonSet's revision has the same label.
  const auto hash = pod.pod.labels.find(kube::kRevisionLabel);
  if (hash == pod.pod.labels.end() || (kind != "StatefulSet" && kind != "DaemonSet")) return std::nullopt;
  return RevisionQuery{.namespaceName = pod.namespaceName,
                       .selector = kind == "StatefulSet" ? byName(hash->second) : byLabels({*hash}),
                       .ownerUid = uid};
}

std::optional<Revision> findRevision(const RevisionQuery& query, const Json& list) {
  const auto hasUid = [](const Json& place, const std::string& uid) {
    return !uid.empty() && place["uid"].text() == uid;
  };
  for (const Json& item : list["items"].items()) {
    const std::optional<Json> owner = controllerOf(item);
    if (!hasUid(item["metadata"], query.uid) && !(owner && hasUid(*owner, query.ownerUid))) continue;
    const Json podTemplate = (query.inReplicaSets ? item : item["data"])["spec"]["template"];
    if (!query.templateDigest.empty() && digestOfTemplate(podTemplate) != query.templateDigest) continue;
    const Json number =
        query.inReplicaSets ? item["metadata"]["annotations"]["deployment.kubernetes.io/revision"] : item["revision"];
    return Revision{parseInteger(number.text()).value_or(0), limitsOf(podTemplate)};
  }
  return std::nullopt;
}

}  // namespace ergoguard::lookup
