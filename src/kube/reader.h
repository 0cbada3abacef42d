#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "kube/namespace_objects.h"
#include "kube/operators/kind.h"
#include "kube/workload.h"

// Kubernetes objects from JSON. A field of the wrong shape leaves an error with the JsonReader.
namespace ergoguard::kube {

// One for each Pod template or JVM of the object: none if its kind makes no Pods. `parent` is the object that an
// operator's resource inherits from, where that is at hand.
std::vector<Workload> readWorkloads(const Json& object, const std::vector<WorkloadKind>& customKinds,
                                    const Json* parent = nullptr);

std::vector<Workload> readWorkloads(const Json& object, const ObjectType& type,
                                    const std::vector<WorkloadKind>& customKinds, const Json* parent = nullptr);

// The name of that object, or empty.
std::string parentNameOf(const Json& object, const WorkloadKind& kind);

StringMap readConfigMapData(const Json& object);

LimitRange readLimitRange(const Json& object);

}  // namespace ergoguard::kube
