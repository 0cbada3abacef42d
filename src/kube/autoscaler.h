#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "kube/workload.h"

namespace ergoguard::kube {

// A VerticalPodAutoscaler. It sets requests within its bounds, and keeps each limit in proportion to its request.
struct Autoscaler {
  struct Range {
    bool controlled = true;
    std::optional<std::int64_t> least;  // Of the request, in thousandths of a CPU or in bytes.
    std::optional<std::int64_t> most;

    bool operator==(const Range&) const = default;
  };

  struct Policy {
    std::string container = "*";
    bool movesLimits = true;
    Range cpu;
    Range memory;

    bool operator==(const Policy&) const = default;
  };

  std::string name;
  std::string targetKind;
  std::string targetName;
  std::vector<Policy> policies;

  Policy policyFor(const Container& container) const;
  bool operator==(const Autoscaler&) const = default;
};

// Nothing for another kind, or for one that only advises.
std::optional<Autoscaler> readAutoscaler(const Json& object);

}  // namespace ergoguard::kube
