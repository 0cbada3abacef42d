#include "policy/scenario.h"

namespace ergoguard::policy {
namespace {

// An option in sight outweighs a sign of one that is not.
bool isSettled(const launch::Knowledge& knowledge, const jvm::CitedOption& option) {
  using State = launch::Knowledge::State;
  return knowledge.state < (option ? State::OutOfReach : State::Doubted);
}

}  // namespace

bool Subject::isLongRunning() const {
  return pod.restartsAlways && container.role != kube::Role::Init && !launch.shortLived;
}

bool Scenario::fallsToSerial() const {
  return prediction.starts() && prediction.gc == jvm::Collector::Serial && !prediction.collectorOption &&
         !prediction.serverClassOption;
}

bool Scenario::collectorKnown() const { return isSettled(subject.launch.collector, prediction.collectorOption); }

bool Scenario::heapKnown() const {
  return !prediction.heapUnknown && isSettled(subject.launch.heap, prediction.heapOption);
}

bool Scenario::heapFromNode() const {
  return prediction.memorySource == jvm::MemorySource::Node && prediction.heapSource != jvm::HeapSource::Fixed;
}

Subject subjectOf(const kube::Pod& pod, const kube::Container& container, launch::Launch&& launch,
                  const jvm::Node& node) {
  const kube::Resources resources = kube::effectiveResources(pod, container);
  Subject subject{pod,
                  container,
                  std::move(launch),
                  {node, {resources.cpuLimitMillis, resources.cpuRequestMillis, resources.memoryLimitBytes}}};
  subject.machine.node.isX86 &= pod.mayRunOnX86;
  if (subject.launch.isJvm() || !subject.launch.faults.empty()) subject.optOut = readOptOut(pod, container);
  if (subject.launch.runtime != image::Runtime::HotSpot) return subject;
  subject.prediction = predict(subject.launch.jdk.likely, subject.launch.invocation, subject.machine);
  return subject;
}

}  // namespace ergoguard::policy
