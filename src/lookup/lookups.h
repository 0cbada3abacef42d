#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "base/result.h"
#include "kube/workload.h"
#include "launch/facts.h"
#include "lookup/settings.h"

namespace ergoguard::lookup {

// Tells the age of answers. Deadlines always run on real time.
using Clock = std::function<std::chrono::steady_clock::time_point()>;

// Gathers outside facts before the policy runs. Thread-safe.
class Lookups {
 public:
  // Fails where a file that the settings name cannot be used. It contacts nothing.
  static Result<std::shared_ptr<Lookups>> create(const Settings& settings);
  static Result<std::shared_ptr<Lookups>> createWithClock(const Settings& settings, Clock clock);

  // Breaks off the fetches that are under way. Only a DNS query has to be waited for.
  virtual ~Lookups() = default;

  // The facts for `workload` and its earlier version, within the deadline. With lookups off: none, at no cost.
  virtual launch::Facts gather(const kube::Workload& workload, const kube::Workload* previous) = 0;
};

}  // namespace ergoguard::lookup
