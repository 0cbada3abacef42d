#include "policy/phrases.h"

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "policy/sizing.h"

namespace ergoguard::policy {
namespace {

bool imageMayPickCollector(const launch::Launch& launch) {
  using State = launch::Knowledge::State;
  return launch.collector.state == State::Unseen || launch.collector.state >= State::Doubted;
}

// With `flag` as the last word.
jvm::Prediction predictWith(const Scenario& scenario, const std::string& flag) {
  jvm::Invocation invocation = scenario.subject.launch.invocation;
  invocation.overridingOptions = {{invocation.overridingOptions.value_or(jvm::OptionString{}).text + " " + flag}};
  return predict(scenario.jdk, invocation, scenario.machine);
}

int permilleThatFits(const Situation& situation) {
  return fittingPermille(situation.now.machine.limits.memoryBytes.value_or(0), situation.settings.heap);
}

std::int64_t fittingMebibytes(const Situation& situation) {
  return situation.now.machine.limits.memoryBytes.value_or(0) / kMi * permilleThatFits(situation) / 1000;
}

}  // namespace

std::string located(const jvm::Option& option) { return fmt::format("{} in {}", quotable(option), option.origin); }

std::string describeEdit(const Scenario& before, const Scenario& now) {
  std::vector<std::string> edits;
  const auto compare = [&](std::string_view what, auto jvm::Limits::*field, std::string (*format)(std::int64_t)) {
    const std::optional<std::int64_t> was = before.machine.limits.*field;
    const std::optional<std::int64_t> is = now.machine.limits.*field;
    if (was != is)
      edits.push_back(fmt::format("{} {} -> {}", what, was ? format(*was) : "none", is ? format(*is) : "none"));
  };
  compare("cpu", &jvm::Limits::cpuMillis, formatCpu);
  if (now.prediction.cpuSource == jvm::CpuSource::Request)
    compare("cpu request", &jvm::Limits::cpuRequestMillis, formatCpu);
  compare("memory", &jvm::Limits::memoryBytes, formatBytes);
  if (before.jdk != now.jdk) edits.push_back(fmt::format("JDK {} -> {}", toString(before.jdk), toString(now.jdk)));

  for (const auto field :
       {&jvm::Prediction::collectorOption, &jvm::Prediction::serverClassOption, &jvm::Prediction::heapOption,
        &jvm::Prediction::processorCountOption, &jvm::Prediction::parallelThreadsOption}) {
    const std::optional<jvm::Option>& was = before.prediction.*field;
    const std::optional<jvm::Option>& is = now.prediction.*field;
    const bool wasInjected = was && was->author == jvm::Author::Injected;
    if (was && !is && !wasInjected) edits.push_back(located(*was) + " no longer applies");
    if (ownerWrote(is) && (!was || was->text != is->text)) edits.push_back("new " + located(*is));
  }
  if (!edits.empty()) return join(edits, ", ");
  return before.subject.container.image != now.subject.container.image ? "a new image" : "new options";
}

std::string timed(const Situation& situation, std::string_view change,
                  std::string (*meanwhile)(const jvm::Prediction&)) {
  if (!situation.resize) return std::string(change);
  if (!situation.keepsRunning()) return fmt::format("{} now, as the resize restarts the JVM", change);
  return fmt::format("the running JVM keeps {} for now; at the next restart {}",
                     situation.started != nullptr ? meanwhile(situation.started->prediction) : "what it started with",
                     change);
}

std::string serialCaveats(const Scenario& scenario) {
  const Subject& subject = scenario.subject;
  std::string caveats = imageMayPickCollector(subject.launch) ? ", unless the image picks one" : "";
  if (!subject.limitRange.empty()) caveats += fmt::format("; LimitRange {} sets the limit", subject.limitRange);
  if (subject.skip) caveats += fmt::format("; not injected, as {}", subject.skip->why);
  return caveats;
}

std::string setFlag(const Situation& situation, std::string_view flag) {
  return fmt::format("{}set {} in {}", situation.resize ? "edit the template and " : "", flag,
                     situation.now.subject.launch.optionsVariable);
}

Remedy leaveSerial(const Situation& situation, jvm::Collector collector) {
  Remedy remedy{setFlag(situation, collectorFlag(collector)), {"-XX:+UseSerialGC if long pauses are fine"}};
  if (const auto failure = predictWith(situation.now, collectorFlag(collector)).failure)
    remedy.step = fmt::format("{}, then {}", failure->remedy, remedy.step);
  if (imageMayPickCollector(situation.now.subject.launch))
    remedy.notes.emplace_back("if the image picks one, set ergoguard.io/profile instead");
  return remedy;
}

std::string collectorFlag(jvm::Collector collector) {
  return fmt::format("-XX:+Use{}GC", collector == jvm::Collector::CMS ? "ConcMarkSweep" : toString(collector));
}

std::string fittingHeapFlag(const Situation& situation) {
  const Scenario& now = situation.now;
  const int permille = permilleThatFits(situation);
  // A percentage does nothing on a JDK that cannot see the limit, or for the smallest limits.
  jvm::Invocation share{.commandLine = {{heapShareFlag(permille)}}};
  const jvm::Prediction shared = predict(now.jdk, share, now.machine);
  if (shared.starts() && now.prediction.blindness == jvm::Blindness::None && shared.ignored.empty()) {
    return heapShareFlag(permille);
  }
  return fmt::format("-Xmx{}m", fittingMebibytes(situation));
}

namespace {

std::string stepToLowerHeap(const Situation& situation) {
  const Scenario& now = situation.now;
  const std::int64_t size = fittingMebibytes(situation);
  // An -Xms that stays behind would keep the heap up, or stop the JVM.
  const bool startsLarger = !predictWith(now, fmt::format("-Xmx{}m", size)).starts();
  if (!ownerWrote(now.prediction.heapOption)) {
    return setFlag(situation, fmt::format("{}-Xmx{}m", startsLarger ? fmt::format("-Xms{}m ", size) : "", size));
  }
  if (startsLarger) return fmt::format("lower the maximum and the initial heap to {}Mi", size);
  // A start script may take only a size there, or have an -Xmx of its own that beats a percentage.
  if (now.subject.launch.visibility == launch::Visibility::Profiled) return fmt::format("lower the heap to {}Mi", size);
  return "replace it with " + fittingHeapFlag(situation);
}

}  // namespace

Remedy lowerHeap(const Situation& situation) {
  if (permilleThatFits(situation) == 0) return {"raise the limit"};
  return {stepToLowerHeap(situation), {"raise the limit"}};
}

}  // namespace ergoguard::policy
