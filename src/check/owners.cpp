#include "check/owners.h"

#include <tuple>
#include <unordered_map>

namespace ergoguard::check {
namespace {

using Controllers = std::unordered_map<std::string, kube::Owner>;

std::string keyOf(const kube::Workload& inNamespaceOf, const kube::Owner& object) {
  return fmt::format("{}/{}/{}", inNamespaceOf.namespaceName, object.kind, object.name);
}

kube::Owner topOwner(const kube::Workload& workload, const Controllers& controllers) {
  if (!workload.controller) return {workload.kind, workload.name};
  constexpr int kLongestChain = 8;  // References can form a loop.
  kube::Owner owner = *workload.controller;
  for (int step = 0; step < kLongestChain; ++step) {
    const auto above = controllers.find(keyOf(workload, owner));
    if (above == controllers.end()) break;
    owner = above->second;
  }
  // A listing of Pods alone still tells their Deployment.
  return owner.kind == "ReplicaSet" ? ownerOfReplicaSet(owner, workload.pod) : owner;
}

// The greater one stands for the owner.
auto claimToStand(const Row& row) {
  const bool isOwned = row.manifest->workload.controller.has_value();
  const bool isHistory = isOwned && row.manifest->isScaledToZero;
  const std::vector<policy::Finding>& findings = row.verdict.findings;
  // What a template's Pods would get says less than what its running Pods did get.
  return std::tuple(!isHistory, !row.verdict.injection,
                    findings.empty() ? policy::Severity::Off : findings.front().severity, row.verdict.launch.isJvm(),
                    !isOwned);
}

}  // namespace

void foldByOwner(std::deque<Row>& rows) {
  Controllers controllers;
  for (const Row& row : rows) {
    const kube::Workload& workload = row.manifest->workload;
    if (workload.controller) controllers.emplace(keyOf(workload, {workload.kind, workload.name}), *workload.controller);
  }
  std::unordered_map<std::string, Row*> standing;
  for (Row& row : rows) {
    const kube::Workload& workload = row.manifest->workload;
    row.owner = topOwner(workload, controllers);
    row.pods = workload.isPod() ? 1 : 0;
    // Namesakes in a repository are different environments.
    if (!workload.controller && !row.manifest->isLive) continue;
    const auto [entry, isFirst] =
        standing.emplace(keyOf(workload, row.owner) + "/" + row.verdict.container->name, &row);
    if (isFirst) continue;
    Row* loser = claimToStand(row) > claimToStand(*entry->second) ? std::exchange(entry->second, &row) : &row;
    loser->folded = true;
    entry->second->pods += std::exchange(loser->pods, 0);
  }
  // An old ReplicaSet's container that nothing runs any more.
  for (const auto& [key, row] : standing) row->folded = !std::get<0>(claimToStand(*row)) && row->pods == 0;
}

}  // namespace ergoguard::check
