#include "policy/injection/injector.h"

#include <algorithm>

#include "base/text.h"
#include "policy/heap_share.h"
#include "policy/opt_out.h"

namespace ergoguard::policy {
namespace {

// Why the container gets no flag at all.
std::optional<Skip> obstacleTo(const Subject& subject, const Settings& settings) {
  const launch::Launch& launch = subject.launch;
  if (settings.launch.allowOptOut && readOptOut(subject.pod, subject.container).injection) {
    return Skip{"opted-out", "ergoguard.io/inject is false"};
  }
  if (!launch.toolOptionsObstacle.empty()) return Skip{"tool-options", launch.toolOptionsObstacle};
  if (!launch.unread.empty()) return Skip{"unreadable", launch.unread.front().description + " cannot be read"};
  return std::nullopt;
}

std::optional<Skip> obstacleToCollector(const Scenario& scenario) {
  const std::string& sign = scenario.subject.launch.collectorSign;
  if (!sign.empty()) return Skip{"collector-named", sign};
  if (scenario.prediction.collectorMentioned) return Skip{"collector-named", "an option rules out a collector"};
  return std::nullopt;
}

std::string collectorFlags(const launch::Launch& launch, bool cautious) {
  if (!cautious || launch.visibility == launch::Visibility::Whole) return "-XX:+UseG1GC";
  // This flag yields to a collector named out of sight, but it has an end date.
  const bool mayBeGone = launch.jdk.assumed || !has(launch.jdk.newest, jvm::Feature::ServerClassFlag);
  return fmt::format("{}-XX:+AlwaysActAsServerClassMachine", mayBeGone ? "-XX:+IgnoreUnrecognizedVMOptions " : "");
}

// Empty where the heap is not ours to set.
std::string heapFlag(const Scenario& scenario, bool cautious, const HeapInjection& settings) {
  const launch::Launch& launch = scenario.subject.launch;
  // Several containers may each see the whole of a Pod-level limit.
  const std::optional<std::int64_t> ownLimit = scenario.subject.container.resources.memoryLimitBytes;
  const bool named = scenario.prediction.heapMentioned || !launch.heapSign.empty() || !launch.opaqueHeap.empty();
  // Also where the limit is above the assumed node's memory: the real node is then likely larger.
  const bool seesLimit = scenario.prediction.blindness == jvm::Blindness::None;
  if (!settings.enabled || !ownLimit || named || !seesLimit || (cautious && launch.jdk.assumed)) return "";
  const int permille = heapPermille(*ownLimit, settings);
  return permille > 0 ? heapShareFlag(permille) : "";
}

Injection editFor(const Subject& subject, const std::string& collector, const std::string& heap) {
  Injection injection{
      .flags = std::string(trim(collector + " " + heap)), .collector = !collector.empty(), .heap = !heap.empty()};
  const std::vector<kube::EnvVar>& env = subject.container.env;
  const auto entry = std::ranges::find(env, kToolOptions, &kube::EnvVar::name);
  if (entry != env.end()) injection.envIndex = entry - env.begin();
  // The kubelet expands $(VAR) in the Pod's value, and must not in the image's.
  const std::string kept = entry != env.end() ? entry->value : replaceAll(subject.launch.imageToolOptions, "$", "$$");
  injection.toolOptions = kept.empty() ? injection.flags : injection.flags + " " + kept;
  return injection;
}

kube::Container edited(kube::Container container, const Injection& injection) {
  if (!injection.envIndex) container.env.push_back({.name = std::string(kToolOptions)});
  container.env[injection.envIndex.value_or(container.env.size() - 1)].value = injection.toolOptions;
  return container;
}

bool keepsOptionsInForce(const jvm::Prediction& before, const jvm::Prediction& after) {
  const auto kept = [&](std::optional<jvm::Option> jvm::Prediction::*option) {
    return !(before.*option) || (after.*option && (after.*option)->text == (before.*option)->text);
  };
  // Not where it is an -Xms that raised the default maximum.
  if (before.heapMentioned && !kept(&jvm::Prediction::heapOption)) return false;
  return kept(&jvm::Prediction::collectorOption) && kept(&jvm::Prediction::processorCountOption) &&
         kept(&jvm::Prediction::parallelThreadsOption) && kept(&jvm::Prediction::concThreadsOption) &&
         after.ignored.size() <= before.ignored.size();
}

// One set of flags, tried on every JDK that the container could run.
struct Trial {
  const Scenario& unpatched;
  const Injection& injection;
  const launch::Launch& patched;
  bool cautious;

  std::optional<Skip> harm() const {
    for (const jvm::Jdk jdk : possibleJdks(unpatched.subject.launch.jdk)) {
      if (auto found = harmOn(jdk)) return found;
    }
    return std::nullopt;
  }

  std::optional<Skip> harmOn(jvm::Jdk jdk) const {
    // inject takes the config's word that an unknown JDK is recent enough for a percentage.
    if (injection.heap && patched.jdk.assumed && jdk != unpatched.jdk && !has(jdk, jvm::Feature::RamPercentage))
      return std::nullopt;
    const jvm::Prediction before = predict(jdk, unpatched.subject.launch.invocation, unpatched.machine);
    if (!before.starts()) return std::nullopt;
    const jvm::Prediction after = predict(jdk, patched.invocation, unpatched.machine);
    const auto skip = [&](std::string_view label, std::string_view why) {
      return Skip{label, fmt::format("on JDK {} {}", toString(jdk), why)};
    };
    if (!after.starts()) return skip("would-not-start", "it would not start: " + after.failure->cause);
    if (!keepsOptionsInForce(before, after)) return skip("would-drop-options", "it would lose some of its options");
    if (injection.collector && after.gc == jvm::Collector::Serial)
      return skip("no-effect", "the flag would have no effect");
    const bool shrinks = after.maxHeapBytes < before.maxHeapBytes;
    const bool futile = jdk == unpatched.jdk && after.maxHeapBytes == before.maxHeapBytes;
    const bool blind = cautious && after.blindness != jvm::Blindness::None;
    if (injection.heap && (shrinks || futile || blind))
      return skip("no-effect", "the heap would not grow within its limit");
    return std::nullopt;
  }
};

}  // namespace

void inject(Subject& subject, bool cautious, const launch::Facts& facts, const Settings& settings) {
  const Scenario unpatched = likelyScenario(subject, settings.node);
  if (!subject.isLongRunning() || !unpatched.prediction.starts()) return;
  const bool onSerial = unpatched.fallsToSerial();
  if (auto obstacle = obstacleTo(subject, settings)) {
    if (onSerial) subject.skip = std::move(obstacle);
    return;
  }

  // Each flag is decided alone, so that one that cannot go in does not hold back the other.
  std::optional<launch::Launch> patched;
  const auto attempt = [&](const std::string& withCollector, const std::string& withHeap) {
    Injection injection = editFor(subject, withCollector, withHeap);
    launch::Launch launch = launch::analyze(subject.pod, edited(subject.container, injection), facts, settings.launch);
    std::optional<Skip> harm = Trial{unpatched, injection, launch, cautious}.harm();
    if (!harm) {
      subject.injection = std::move(injection);
      patched = std::move(launch);
    }
    return harm;
  };
  if (onSerial) {
    subject.skip = obstacleToCollector(unpatched);
    if (!subject.skip) subject.skip = attempt(collectorFlags(subject.launch, cautious), "");
  }
  if (const std::string heap = heapFlag(unpatched, cautious, settings.heap); !heap.empty()) {
    attempt(subject.injection ? subject.injection->flags : "", heap);
  }
  if (!patched) return;
  subject.withoutInjection = unpatched.prediction;
  subject.launch = *std::move(patched);
}

}  // namespace ergoguard::policy
