#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jvm/prediction.h"
#include "kube/workload.h"
#include "launch/launch.h"
#include "policy/injection/injection.h"

namespace ergoguard::policy {

// A container as it will run, after any injection.
struct Subject {
  const kube::Pod& pod;
  const kube::Container& container;
  launch::Launch launch;
  std::string limitRange;  // The one that gave it a limit.
  std::optional<Injection> injection;
  std::optional<Skip> skip;
  std::optional<jvm::Prediction> withoutInjection;

  bool isLongRunning() const;
};

// A subject on one JDK and node: the likely ones, or others that test whether a finding rests on a guess.
struct Scenario {
  const Subject& subject;
  jvm::Jdk jdk;
  jvm::Machine machine;
  jvm::Prediction prediction;

  // Serial, and nothing that can be seen asked for it.
  bool fallsToSerial() const;

  // False where a sign says that the image or an option out of sight decides it.
  bool collectorKnown() const;
  bool heapKnown() const;

  // Whether the workload's owner wrote the option, rather than the image or an injection.
  bool ownerWrote(const std::optional<jvm::Option>& option) const;
};

Scenario likelyScenario(const Subject& subject, const jvm::Node& node);

// One JDK for each way in which a JDK within the estimate can behave.
std::vector<jvm::Jdk> possibleJdks(const image::JdkEstimate& estimate);

}  // namespace ergoguard::policy
