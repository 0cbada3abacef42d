#include "launch/container_variables.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::launch {
namespace {

constexpr std::size_t kLongestNameShown = 63;
constexpr std::size_t kMostUnreadSources = 8;

// The runtime or the shell sets these, or any image does that uses them, and none holds an option.
bool isAmbient(std::string_view name) {
  return isOneOf(name,
                 {"HOME", "HOSTNAME", "PATH", "PWD", "RANDOM", "UID", "EUID", "PPID", "SECONDS", "BASH_SOURCE"}) ||
         name.ends_with("_HOME") || name.ends_with("_SERVICE_HOST") || name.ends_with("_SERVICE_PORT");
}

}  // namespace

ContainerVariables::ContainerVariables(const ContainerContext& context, shell::Budget& budget)
    : pod_(context.environment), image_(context.config), budget_(budget) {
  for (const kube::EnvVar& entry : context.container.env) {
    if (entry.source != kube::Source::Literal) references_[entry.name] = &entry;
  }
}

std::optional<shell::Value> ContainerVariables::valueOf(std::string_view name) {
  const kube::EnvFrom* source = pod_.unreadSourceOf(name);
  if (source != nullptr && unreadSources_.size() < kMostUnreadSources &&
      std::ranges::count(unreadSources_, source) == 0)
    unreadSources_.push_back(source);
  if (const auto variable = pod_.variables().find(name); variable != pod_.variables().end()) {
    budget_.grant(&variable->second, variable->second.value.size());
    return valueInPod(variable->first, variable->second);
  }
  if (image_ != nullptr) {
    if (const auto variable = image_->env.find(name); variable != image_->env.end()) {
      budget_.grant(&variable->second, variable->second.size());
      return shell::known(variable->second, {"the image's " + printable(name, kLongestNameShown), jvm::Author::Image});
    }
  }
  return isAmbient(name) ? std::optional(shell::opaque()) : std::nullopt;
}

shell::Value ContainerVariables::valueInPod(const std::string& name, const kube::Variable& variable) const {
  const std::string shown = printable(name, kLongestNameShown);
  const auto reference = references_.find(name);
  if (variable.source == kube::Source::Literal || kube::isReadable(variable.value) || reference == references_.end())
    return shell::fromKubelet(variable.value, {shown});
  const kube::EnvVar& entry = *reference->second;
  if (entry.source == kube::Source::Field && !contains(entry.key, "annotations")) return shell::opaque();
  return shell::unreadable(fmt::format("{} from {}", shown, describeSource(entry.source, entry.object)));
}

}  // namespace ergoguard::launch
