#include "launch/family.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"
#include "image/jdk_estimate.h"
#include "launch/options.h"
#include "launch/signs.h"

namespace ergoguard::launch {
namespace {

bool hasToken(std::string_view text, std::initializer_list<std::string_view> tokens) {
  while (!text.empty()) {
    takeWhile(text, [](char c) { return !isLetter(c) && !isDigit(c); });
    if (isOneOf(takeWhile(text, [](char c) { return isLetter(c) || isDigit(c); }), tokens)) return true;
  }
  return false;
}

void identifyByName(const ContainerContext& context, Family& family) {
  family.profile = family.ofImage = context.catalog.forImage(context.image);
  if (const auto inspected = context.facts.inspected.find(context.container.image);
      inspected != context.facts.inspected.end())
    family.profile = family.ofImage = inspected->second.get();
  if (family.profile == nullptr || isNoJvm(family.profile)) return;
  family.certain = family.profile->wasInspected() || context.catalog.vouchesFor(*family.profile, context.image);
  family.evidence = "its image matches the profile " + family.profile->name;
}

// For all the stages that look at it.
std::size_t costOfConfig(const image::ImageConfig& config) {
  std::size_t cost = 0;
  for (const kube::StringMap* map : {&config.env, &config.labels}) {
    for (const auto& [name, value] : *map) cost += Budget::kWord + Budget::kScannedByte * value.size();
  }
  return cost;
}

void identifyByConfig(const ContainerContext& context, const image::ImageConfig& config, Family& family) {
  if (!context.budget.spend(costOfConfig(config))) return;
  const image::Profile* marked = context.catalog.forLabels(config.labels);
  for (const auto& [name, value] : config.env)
    marked = context.catalog.first(marked, context.catalog.forVariable(name));
  if (marked != nullptr && (family.profile == nullptr || !family.certain)) {
    family.profile = marked;
    family.certain = true;
    family.evidence = "its image's config matches the profile " + marked->name;
  }
  for (const char* name : {"JAVA_HOME", "JAVA_VERSION", "JAVA_TOOL_OPTIONS", "JAVA_OPTS"}) {
    if (family.evidence.empty() && config.env.contains(name)) family.evidence = fmt::format("its image sets {}", name);
  }
}

// Returns the variable that shows a JVM, if any.
std::string_view identifyByVariables(const ContainerContext& context, Family& family) {
  const image::Profile* marked = nullptr;
  std::string_view witness;
  for (const auto& [name, variable] : context.environment.variables()) {
    // An operator's config may mention the options of the JVMs that it manages.
    const bool holdsOptions = trim(variable.value).starts_with('-') && !optionsMentionedIn(variable.value).empty();
    // A ConfigMap that is loaded whole is often shared with containers of other kinds.
    const image::Profile* profile = holdsOptions || !variable.viaEnvFrom ? context.catalog.forVariable(name) : nullptr;
    const bool decides = profile != nullptr && context.catalog.first(marked, profile) == profile;
    if (decides) marked = profile;
    if (decides || (witness.empty() && (holdsOptions || isOptionVariable(name)))) witness = name;
  }
  if (family.profile == nullptr && context.config == nullptr) family.profile = marked;
  return witness;
}

void identifyByManifest(const ContainerContext& context, Family& family) {
  const kube::Container& container = context.container;
  const bool isOpen = family.profile == nullptr && context.config == nullptr;
  if (isOpen && !context.pod.annotations.empty() && isMainContainer(context)) {
    if (const image::Profile* marked = context.catalog.forAnnotations(context.pod.annotations)) {
      family.profile = marked;
      family.evidence = "the Pod's annotations match the profile " + marked->name;
    }
  }
  if (const image::Profile* marked = family.certain ? nullptr : context.catalog.forPodLabels(context.pod.labels);
      marked != nullptr && isMainContainer(context)) {
    family.profile = marked;
    family.certain = !isNoJvm(marked);
    family.evidence = family.certain ? "the Pod's labels match the profile " + marked->name : "";
    return;
  }
  if (family.evidence.empty()) family.evidence = firmSign(context);
  if (!family.evidence.empty()) return;
  if (image::jdkOfImage(context.image, nullptr) ||
      hasToken(context.image.tag, {"java", "jdk", "jre", "jvm", "openj9", "hotspot"}))
    family.evidence = "its image is named for a JDK";
  const auto isJvmOption = [](const std::string& word) { return word == "-jar" || jvm::namesHeapOrCollector(word); };
  if (std::ranges::any_of(container.args, isJvmOption) || std::ranges::any_of(container.command, isJvmOption))
    family.evidence = "its arguments hold JVM options";
  if (!family.evidence.empty()) return;
  family.evidence = weakSign(context);
  family.isOnlyLikely = !family.evidence.empty();
}

// The image's name may tell which release of the operator's product it is.
void identifyByOperator(const ContainerContext& context, const kube::Operated& operated, Family& family) {
  const image::Profile* profile = context.catalog.named(operated.profile);
  const bool isOwn = family.profile != nullptr && (profile == nullptr || family.profile->family == profile->family);
  if (!isOwn) family.profile = profile;
  family.evidence = "its operator runs a JVM";
  family.certain = family.stated = family.profile != nullptr;
  family.insisted = true;
  family.isOnlyLikely = false;
}

void applyAnnotations(const ContainerContext& context, Family& family) {
  const Annotations& stated = context.annotations;
  if (!stated.jvm && !stated.profile && !stated.jdk) return;
  const bool isSole = context.container.role == kube::Role::App && appContainers(context.pod).size() == 1;
  const auto claim = [&](std::string_view key, bool ofContainer) {
    if (isNoJvm(family.profile) && !ofContainer && !isSole) return false;
    if (isNoJvm(family.profile)) family.profile = nullptr;
    family.evidence = fmt::format("ergoguard.io/{} says so", key);
    family.scriptsStartJvm = true;
    family.isOnlyLikely = false;
    return true;
  };
  if (stated.jdk && (family.evidence.empty() || family.isOnlyLikely) &&
      (stated.jdk->ofContainer || (!isNoJvm(family.profile) && isMainContainer(context))))
    claim("jdk", stated.jdk->ofContainer);
  if (stated.jvm && stated.jvm->value && claim("jvm", stated.jvm->ofContainer))
    family.insisted = stated.jvm->ofContainer || isSole;
  const bool wantsProfile = stated.profile && (stated.profile->ofContainer || isMainContainer(context) ||
                                               (!family.certain && !family.evidence.empty()));
  if (wantsProfile && claim("profile", stated.profile->ofContainer)) {
    family.profile = stated.profile->value;
    family.certain = family.stated = true;
    if (isNoJvm(family.profile)) family = {.profile = family.profile};
  }
}

}  // namespace

Family identify(const ContainerContext& context) {
  Family family;
  identifyByName(context, family);
  if (!isNoJvm(family.profile)) {
    if (context.config != nullptr) identifyByConfig(context, *context.config, family);
    // Charts reuse a product's image, and its variables, for scripts that only prepare or watch the product.
    const bool isProduct = family.profile != nullptr && !family.profile->base;
    const std::string_view variable = identifyByVariables(context, family);
    if (family.evidence.empty() && !variable.empty()) family.evidence = "it sets " + printable(variable, 63);
    identifyByManifest(context, family);
    family.scriptsStartJvm =
        isProduct ? context.pod.restartsAlways && isMainContainer(context)
                  : !variable.empty() || (!family.evidence.empty() && context.container.role != kube::Role::Init);
  }
  if (context.container.operated) identifyByOperator(context, *context.container.operated, family);
  applyAnnotations(context, family);
  if (family.profile == nullptr && !family.evidence.empty() && context.config == nullptr) {
    for (const auto& [name, variable] : context.environment.variables())
      family.profile = context.catalog.first(family.profile, context.catalog.forHint(name));
  }
  if (context.config != nullptr) {
    family.environment = &context.config->env;
  } else if (family.certain && family.profile->environment &&
             (family.stated || family.profile->wasInspected() ||
              context.catalog.isOriginal(*family.profile, context.image))) {
    family.environment = &*family.profile->environment;
  }
  return family;
}

image::Runtime runtimeOf(const ContainerContext& context, const Family& family, const image::Profile* started,
                         bool runsJava, const jvm::Invocation& invocation) {
  for (const image::Profile* profile : {started, family.profile, family.ofImage}) {
    if (profile == nullptr) continue;
    if (profile->runtime == image::Runtime::OpenJ9 || (profile->runtime == image::Runtime::Native && !runsJava))
      return profile->runtime;
  }
  const std::string_view name = baseName(context.image.repository);
  const bool namedNative =
      hasToken(context.image.tag, {"native"}) || (name.ends_with("-native") && !name.ends_with("cloud-native"));
  const bool overruled = runsJava || family.insisted || image::jdkOfImage(context.image, nullptr);
  if (namedNative && !overruled) return image::Runtime::Native;

  const auto namesOpenJ9 = [](std::string_view text) { return hasToken(text, {"openj9", "semeru", "ibmjava", "j9"}); };
  const auto isOpenJ9Option = [](std::string_view option) {
    return startsWithOneOf(option, {"-Xshareclasses", "-Xgcpolicy:", "-Xtune:", "-Xquickstart", "-Xscmx"});
  };
  bool openJ9 = namesOpenJ9(name) || namesOpenJ9(context.image.tag) ||
                std::ranges::any_of(allOptions(invocation), isOpenJ9Option);
  if (context.config != nullptr) {
    const auto version = context.config->env.find("JAVA_VERSION");
    openJ9 |= version != context.config->env.end() && namesOpenJ9(version->second);
  }
  return openJ9 ? image::Runtime::OpenJ9 : image::Runtime::HotSpot;
}

}  // namespace ergoguard::launch
