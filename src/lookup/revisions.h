#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/json.h"
#include "kube/workload.h"

// The pod templates that controllers keep: a Deployment's ReplicaSets, and the ControllerRevisions of a StatefulSet or
// a DaemonSet.
namespace ergoguard::lookup {

struct RevisionQuery {
  bool inReplicaSets = false;
  std::string namespaceName;
  std::string selector;        // The list's query string. It only narrows the search.
  std::string uid;             // Of the revision itself, or else
  std::string ownerUid;        // of its controller.
  std::string templateDigest;  // Empty for any template.
};

struct Revision {
  std::int64_t number = 0;
  std::shared_ptr<const kube::Pod> limits;  // Of its template, only the resources and the containers' names.
};

// For an update of a workload: the revision of its own that it returns to. Nothing if it can return to none.
std::optional<RevisionQuery> revisionReturnedTo(const kube::Workload& workload, const Json& object, const Json& old);

// For a Pod: the revision that it was made from. Nothing where that would not tell its first limits.
std::optional<RevisionQuery> revisionThatMade(const kube::Workload& pod, const Json& object);

std::optional<Revision> findRevision(const RevisionQuery& query, const Json& list);

}  // namespace ergoguard::lookup
