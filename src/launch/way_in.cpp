#include "launch/way_in.h"

#include <algorithm>

#include "base/text.h"

namespace ergoguard::launch {
namespace {

std::string obstacleInManifest(const ContainerContext& context) {
  const std::vector<kube::EnvVar>& env = context.container.env;
  const auto entry = std::ranges::find(env, jvm::kToolOptions, &kube::EnvVar::name);
  if (std::ranges::count(env, jvm::kToolOptions, &kube::EnvVar::name) > 1) return "JAVA_TOOL_OPTIONS is set twice";
  if (entry != env.end() && entry->source != kube::Source::Literal)
    return "JAVA_TOOL_OPTIONS comes from " + describeSource(entry->source, entry->object);
  if (entry == env.end() && context.environment.find(jvm::kToolOptions) != nullptr)
    return "JAVA_TOOL_OPTIONS comes from a ConfigMap through envFrom";
  if (context.environment.find("JAVA_TOOL_OPTIONS_FILE") != nullptr)
    return "JAVA_TOOL_OPTIONS_FILE replaces JAVA_TOOL_OPTIONS";
  return "";
}

// The kubelet then copies the variable into an argument, or into another variable.
bool refersToToolOptions(const kube::Container& container) {
  const auto refers = [](const std::string& text) { return contains(text, "$(JAVA_TOOL_OPTIONS)"); };
  return std::ranges::any_of(container.command, refers) || std::ranges::any_of(container.args, refers) ||
         std::ranges::any_of(container.env, refers, &kube::EnvVar::value);
}

// Follows the command again with one more option in JAVA_TOOL_OPTIONS. It must arrive, and nothing else may change.
bool takesToolOptions(const ContainerContext& context, const Family& family, const JvmStart& start,
                      const Launch& launch) {
  const std::string probe = "-Dergoguard.probe";
  kube::Container container = context.container;
  const auto entry = std::ranges::find(container.env, jvm::kToolOptions, &kube::EnvVar::name);
  if (entry != container.env.end() && entry->source == kube::Source::Literal) {
    entry->value.insert(0, probe + " ");
  } else {
    const bool isSet = context.environment.find(jvm::kToolOptions) != nullptr;
    const std::string kept = isSet ? "$(JAVA_TOOL_OPTIONS)" : replaceAll(launch.imageToolOptions, "$", "$$");
    container.env.push_back({std::string(jvm::kToolOptions), kept.empty() ? probe : probe + " " + kept});
  }
  const kube::Environment environment(context.pod, container, context.configMaps, context.budget);
  const std::optional<JvmStart> probed =
      mainStart(trace({context.pod, container, environment, context.configMaps, context.image, context.config,
                       context.annotations, context.catalog, context.budget},
                      family));
  if (!probed) return false;
  std::vector<std::string_view> options = allOptions(probed->options.invocation);
  return std::erase(options, probe) > 0 && options == allOptions(start.options.invocation);
}

}  // namespace

void findWayIn(const ContainerContext& context, const Family& family, const Trace& traced, const JvmStart& start,
               Launch& launch) {
  using enum Knowledge::State;
  if (context.config != nullptr && context.environment.find(jvm::kToolOptions) == nullptr) {
    const auto own = context.config->env.find(jvm::kToolOptions);
    if (own != context.config->env.end()) launch.imageToolOptions = own->second;
  }
  Knowledge& way = launch.wayIn;
  if (launch.visibility != Visibility::Whole) way.lowerTo(Unseen);
  if (start.profile != nullptr) {
    const std::vector<std::string>& names = start.profile->optionsVariables;
    const auto isSet = [&](const std::string& name) { return context.environment.find(name) != nullptr; };
    const auto set = std::ranges::find_if(names, isSet);
    if (!names.empty()) launch.optionsVariable = set != names.end() ? *set : names.back();
    if (!start.profile->noInjection.empty()) return way.lowerTo(OutOfReach, start.profile->noInjection);
  }
  const bool dependsOnIt = traced.touchesToolOptions || refersToToolOptions(context.container);
  if (dependsOnIt && !takesToolOptions(context, family, start, launch)) {
    way.lowerTo(OutOfReach, fmt::format("{} drops or sets JAVA_TOOL_OPTIONS",
                                        start.profile != nullptr ? "the image" : "its command"));
    if (start.profile == nullptr) launch.optionsVariable = shell::kCommandLine.place;
  }
  if (std::string obstacle = obstacleInManifest(context); !obstacle.empty())
    way.lowerTo(OutOfReach, std::move(obstacle));
}

}  // namespace ergoguard::launch
