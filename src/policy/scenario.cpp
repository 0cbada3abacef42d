#include "policy/scenario.h"

#include "base/text.h"

namespace ergoguard::policy {

bool Subject::isLongRunning() const {
  return pod.restartsAlways && container.role != kube::Role::Init && !launch.shortLived;
}

bool Scenario::fallsToSerial() const {
  return prediction.starts() && prediction.gc == jvm::Collector::Serial && !prediction.collectorOption &&
         !prediction.serverClassOption;
}

bool Scenario::collectorKnown() const {
  const launch::Launch& launch = subject.launch;
  return prediction.collectorOption || !launch.collectorInDoubt || launch.visibility == launch::Visibility::Whole;
}

bool Scenario::heapKnown() const {
  const launch::Launch& launch = subject.launch;
  if (!launch.opaqueHeap.empty()) return false;
  return prediction.heapOption || !launch.heapInDoubt || launch.visibility == launch::Visibility::Whole;
}

bool Scenario::ownerWrote(const std::optional<jvm::Option>& option) const {
  if (!option || option->author == jvm::Author::Image) return false;
  const std::string_view injected = subject.injection ? std::string_view(subject.injection->flags)
                                                      : kube::annotation(subject.pod, "injected").value_or("");
  return option->origin != kToolOptions || !contains(injected, option->text);
}

Scenario likelyScenario(const Subject& subject, const jvm::Node& node) {
  const kube::Resources resources = kube::effectiveResources(subject.pod, subject.container);
  const jvm::Machine machine{node, {resources.cpuLimitMillis, resources.cpuRequestMillis, resources.memoryLimitBytes}};
  const launch::Launch& launch = subject.launch;
  Scenario scenario{subject, launch.jdk.likely, machine};
  if (launch.runtime == image::Runtime::HotSpot)
    scenario.prediction = predict(scenario.jdk, launch.invocation, machine);
  return scenario;
}

std::vector<jvm::Jdk> possibleJdks(const image::JdkEstimate& estimate) {
  std::vector<jvm::Jdk> jdks = {estimate.likely};
  const auto add = [&](jvm::Jdk jdk) {
    if (jdk != estimate.likely) jdks.push_back(jdk);
  };
  add(estimate.oldest);
  for (const jvm::Jdk jdk : jvm::distinctJdks()) {
    if (estimate.oldest < jdk && jdk < estimate.newest) add(jdk);
  }
  add(estimate.newest);
  return jdks;
}

}  // namespace ergoguard::policy
