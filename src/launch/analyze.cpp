#include "launch/analyze.h"

#include "base/characters.h"
#include "base/text.h"
#include "image/jdk_estimate.h"
#include "jvm/prediction.h"
#include "launch/hidden_options.h"

namespace ergoguard::launch {
namespace {

image::JdkEstimate estimateJdk(const ContainerContext& context, const Family& family, const JvmStart& start,
                               const Settings& settings) {
  if (context.annotations.jdk) return image::exactJdk(context.annotations.jdk->value, "ergoguard.io/jdk");
  const image::Profile* profile =
      family.certain && (family.profile->jdk || family.profile->jdkInTag) ? family.profile : family.ofImage;
  const auto ofImage = image::jdkOfImage(context.image, profile);
  const auto ofConfig = context.config != nullptr ? image::jdkOfConfig(*context.config) : std::nullopt;
  std::optional<image::JdkEstimate> best;
  // The first that tells the major, or a later one that agrees and tells the update too.
  for (const auto& estimate : {image::jdkNamedIn(start.java, "the path of java"), ofConfig, ofImage}) {
    if (!estimate) continue;
    if (!best || (best->likely.major == estimate->likely.major && best->oldest != best->newest)) best = estimate;
  }
  return best.value_or(image::assumedJdk(settings.assumedJdk));
}

// A start script's defaults hold for its own image. One that resembles it may set any variable that the script reads.
void doubtProfile(const Family& family, const JvmStart& start, Launch& launch) {
  std::vector<jvm::Option>& options = launch.invocation.commandLine;
  const auto isDefaultSize = [](const jvm::Option& option) {
    return option.author == jvm::Author::Image && startsWithOneOf(option.text, {"-Xmx", "-Xms"});
  };
  if (std::erase_if(options, isDefaultSize) > 0) launch.opaqueHeap = "the image or its start script sets one";
  // A clash with the script's collector would stop the JVM, so that finding must say what it rests on.
  const auto isCollector = [](std::string_view option) { return topicOf(option) == Topic::Collector; };
  const bool mayClash = std::ranges::count_if(allOptions(launch.invocation), isCollector) > 1;
  for (jvm::Option& option : options) {
    if (mayClash && option.author == jvm::Author::Image && isCollector(option.text))
      option = {option.text, "the default of the profile " + start.profile->name, jvm::Author::Presumed};
  }
  if (start.evidence != family.evidence) return;
  for (jvm::Option& option : options) {
    if (option.author == jvm::Author::Owner) option.author = jvm::Author::Presumed;
  }
  launch.assumptions.push_back(fmt::format("it is taken to start as the profile {} says", start.profile->name));
}

// JAVA_OPTS is taken at its word. Its kin are less often passed on, and options that would stop the JVM show as much.
void settlePresumption(JvmStart& start, Launch& launch) {
  if (start.presumedVariable.empty()) return;
  if (start.presumedVariable != kScriptVariables.front() &&
      !predict(launch.jdk.likely, launch.invocation, {}).starts()) {
    launch.invocation.commandLine.clear();
    start.presumedVariable.clear();
    return;
  }
  launch.assumptions.push_back(start.presumedVariable + " is taken to reach the JVM");
}

std::string obstacleInManifest(const ContainerContext& context) {
  const std::vector<kube::EnvVar>& env = context.container.env;
  const auto entry = std::ranges::find(env, kToolOptionsName, &kube::EnvVar::name);
  if (std::ranges::count(env, kToolOptionsName, &kube::EnvVar::name) > 1) return "JAVA_TOOL_OPTIONS is set twice";
  if (entry != env.end() && entry->source != kube::Source::Literal)
    return "JAVA_TOOL_OPTIONS comes from " + describeSource(entry->source, entry->object);
  if (entry == env.end() && context.environment.find(kToolOptionsName) != nullptr)
    return "JAVA_TOOL_OPTIONS comes from a ConfigMap through envFrom";
  if (context.environment.find("JAVA_TOOL_OPTIONS_FILE") != nullptr)
    return "JAVA_TOOL_OPTIONS_FILE replaces JAVA_TOOL_OPTIONS";
  return "";
}

// Follows the command again with one more option in JAVA_TOOL_OPTIONS. It must arrive, and nothing else may change.
bool takesToolOptions(const ContainerContext& context, const Family& family, const JvmStart& start) {
  constexpr std::string_view kProbe = "-Dergoguard.probe";
  const std::optional<JvmStart> probed = mainStart(trace(context, family, kProbe));
  if (!probed) return false;
  std::vector<std::string_view> options = allOptions(probed->options.invocation);
  return std::erase(options, kProbe) > 0 && options == allOptions(start.options.invocation);
}

void findWayIn(const ContainerContext& context, const Family& family, const Trace& traced, const JvmStart& start,
               Launch& launch) {
  if (start.profile != nullptr) {
    const std::vector<std::string>& names = start.profile->optionsVariables;
    const auto isSet = [&](const std::string& name) { return context.environment.find(name) != nullptr; };
    const auto set = std::ranges::find_if(names, isSet);
    if (!names.empty()) launch.optionsVariable = set != names.end() ? *set : names.back();
    launch.toolOptionsObstacle = start.profile->noInjection;
  }
  if (launch.toolOptionsObstacle.empty() && traced.touchesToolOptions && !takesToolOptions(context, family, start)) {
    launch.toolOptionsObstacle =
        fmt::format("{} drops or sets JAVA_TOOL_OPTIONS", start.profile != nullptr ? "the image" : "its command");
    if (start.profile == nullptr) launch.optionsVariable = shell::kCommandLine.place;
  }
  if (launch.toolOptionsObstacle.empty()) launch.toolOptionsObstacle = obstacleInManifest(context);
  if (context.config != nullptr && context.environment.find(kToolOptionsName) == nullptr) {
    const auto own = context.config->env.find(kToolOptionsName);
    if (own != context.config->env.end()) launch.imageToolOptions = own->second;
  }
}

Launch describeLaunch(const ContainerContext& context, const Settings& settings) {
  const Family family = identify(context);
  const std::vector<std::string>& args = context.container.args;
  const bool namesProgram = !context.container.command.empty() || (!args.empty() && !args.front().starts_with('-'));
  if (family.evidence.empty() && !namesProgram && context.config == nullptr) return {};
  const Trace traced = trace(context, family);
  std::optional<JvmStart> start = mainStart(traced);
  if (!start) return {};

  Launch launch{.runtime = runtimeOf(context, family, start->profile, !start->java.empty(), start->options.invocation),
                .evidence = start->evidence,
                .profile = start->profile != nullptr ? start->profile->name : "",
                .jdk = estimateJdk(context, family, *start, settings),
                .shortLived = start->shortLived,
                .invocation = start->options.invocation,
                .visibility = start->visibility,
                .unread = start->options.unread};
  if (launch.runtime == image::Runtime::Native)
    return {.runtime = image::Runtime::Native, .evidence = "its image is a native build"};
  launch.unread.insert(launch.unread.end(), traced.unread.begin(), traced.unread.end());
  if (!start->optionFile.empty()) launch.unread.push_back({"an options file from " + start->optionFile});
  if (start->profile != nullptr && start->profile->script != nullptr && start->visibility == Visibility::Hidden)
    doubtProfile(family, *start, launch);
  settlePresumption(*start, launch);
  findHiddenOptions(context, traced, *start, launch);
  findWayIn(context, family, traced, *start, launch);
  if (!traced.takenAsUnset.empty() && launch.visibility == Visibility::Whole) {
    launch.visibility = Visibility::Hidden;
    launch.assumptions.push_back(fmt::format("the image is taken not to set {}", traced.takenAsUnset));
  }
  return launch;
}

}  // namespace

Launch analyze(const kube::Pod& pod, const kube::Container& container, const Facts& facts, const Settings& settings) {
  const image::Catalog catalog(settings.profiles);
  Annotations annotations = readAnnotations(pod, container, catalog, settings.allowOptOut);
  Launch launch;
  if (!annotations.jvm || annotations.jvm->value) {
    const kube::Environment environment(pod, container, facts.configMaps);
    const image::ImageReference image = image::parseImageReference(container.image).value_or(image::ImageReference{});
    const auto config = facts.images.find(container.image);
    launch = describeLaunch({pod, container, environment, facts.configMaps, image,
                             config != facts.images.end() ? config->second.get() : nullptr, annotations, catalog},
                            settings);
  }
  launch.faults = std::move(annotations.faults);
  return launch;
}

}  // namespace ergoguard::launch
