#pragma once

#include <memory>
#include <string>

#include "check/judge.h"

namespace ergoguard::check {

// An empty part matches any.
struct Selector {
  std::string workload;  // NAME or KIND/NAME.
  std::string container;
};

struct Selected {
  std::string name;  // "Deployment/orders, container app", printable.
  const input::Manifest* manifest = nullptr;
  policy::ContainerVerdict verdict;
  std::shared_ptr<const input::Manifest> declared;  // The copy that `verdict` points into, if not into the input.
};

// The one container that is meant, judged as a JVM even if its manifest gives no sign of one. JVMs go before others.
Result<Selected> selectJvm(Judge& judge, const input::Manifests& input, const Selector& selector);

}  // namespace ergoguard::check
