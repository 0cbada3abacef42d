#include "kube/environment.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"
#include "base/units.h"
#include "kube/quantity.h"

namespace ergoguard::kube {
namespace {

constexpr std::string_view kUnreadableValue(&kUnreadable, 1);

// References can double a value at every step. Linux refuses a single argument or variable above this size anyway.
constexpr std::size_t kMaxExpansionBytes = 128 * kKi;

std::string_view valueIn(const StringMap& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? kUnreadableValue : std::string_view(found->second);
}

// Only labels and annotations are known before the Pod runs.
std::string_view fieldValue(const Pod& pod, std::string_view path) {
  if (!path.ends_with(']')) return kUnreadableValue;
  const std::vector<std::string_view> parts = split(path, "[']");
  if (parts.size() == 2 && parts[0] == "metadata.labels") return valueIn(pod.labels, parts[1]);
  if (parts.size() == 2 && parts[0] == "metadata.annotations") return valueIn(pod.annotations, parts[1]);
  return kUnreadableValue;
}

std::string resourceValue(const Pod& pod, const Container& self, const EnvVar& variable) {
  if (!variable.object.empty() && variable.object != self.name) return {kUnreadable};
  const Resources resources = effectiveResources(pod, self);
  const Resources& own = self.resources;
  std::optional<std::int64_t> amount;  // A missing limit reads as the node's.
  if (variable.key == "limits.cpu") amount = resources.cpuLimitMillis;
  if (variable.key == "limits.memory") amount = resources.memoryLimitBytes;
  if (variable.key == "requests.cpu") amount = own.cpuRequestMillis ? own.cpuRequestMillis : own.cpuLimitMillis;
  if (variable.key == "requests.memory")
    amount = own.memoryRequestBytes ? own.memoryRequestBytes : own.memoryLimitBytes;
  const auto parse = variable.key.ends_with(".cpu") ? parseMillis : parseBytes;
  // The API server writes a divisor that was left out as "0".
  const std::int64_t stated = variable.divisor.empty() ? 0 : parse(variable.divisor).value_or(0);
  const std::int64_t divisor = stated > 0 ? stated : *parse("1");
  if (!amount) return {kUnreadable};
  return std::to_string(*amount / divisor + (*amount % divisor == 0 ? 0 : 1));
}

// The kubelet adds variables such as DB_SERVICE_HOST and DB_PORT_5432_TCP for the namespace's Services.
bool mayNameService(std::string_view name) { return name.ends_with("_SERVICE_HOST") || contains(name, "_PORT"); }

}  // namespace

Environment::Environment(const Pod& pod, const Container& container, const ConfigMaps& configMaps,
                         const SecretKeys& secrets, Budget& budget)
    : budget_(budget), expansionBudget_(kMaxExpansionBytes) {
  for (const EnvFrom& source : container.envFrom) load(source, source.source == Source::Secret ? secrets : configMaps);
  for (const EnvVar& entry : container.env) {
    if (budget.exhausted()) break;
    resolve(entry, pod, container, configMaps);
  }
  for (const auto& [written, expanded] : {std::pair(&container.command, &command_), {&container.args, &args_}}) {
    for (const std::string& word : *written) {
      if (budget.spend(Budget::kWord + Budget::kScannedByte * word.size())) expanded->push_back(expand(word));
    }
  }
}

void Environment::resolve(const EnvVar& entry, const Pod& pod, const Container& container,
                          const ConfigMaps& configMaps) {
  std::string_view value = kUnreadableValue;
  if (entry.source == Source::Literal) value = contains(entry.value, "$") ? keep(expand(entry.value)) : entry.value;
  if (entry.source == Source::Field) value = fieldValue(pod, entry.key);
  if (entry.source == Source::Resource) value = keep(resourceValue(pod, container, entry));
  if (const auto map = configMaps.find(entry.object); entry.source == Source::ConfigMap && map != configMaps.end()) {
    // The reference is optional, or else the container does not start.
    if (!map->second->contains(entry.key)) return;
    value = valueIn(*map->second, entry.key);
  }
  define(entry.name, {value, entry.source, entry.object, entry.key});
}

// Its price covers the later stages, each of which looks at every variable once.
void Environment::define(std::string name, const Variable& variable) {
  if (budget_.spend(Budget::kWord + Budget::kScannedByte * (name.size() + variable.value.size())))
    variables_.insert_or_assign(std::move(name), variable);
}

const Variable* Environment::find(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : &found->second;
}

const EnvFrom* Environment::unreadSourceOf(std::string_view name) const {
  if (unreadByPrefix_.empty()) return nullptr;
  if (const Variable* variable = find(name); variable != nullptr && !variable->viaEnvFrom) return nullptr;
  constexpr std::size_t kLongestKey = 253;
  for (std::size_t length = name.size() - std::min(name.size(), kLongestKey); length < name.size(); ++length) {
    const auto found = unreadByPrefix_.find(name.substr(0, length));
    if (found != unreadByPrefix_.end()) return found->second;
  }
  return nullptr;
}

std::vector<const EnvFrom*> Environment::sourcesOf(std::string_view name) const {
  std::vector<const EnvFrom*> found;
  for (const auto& [source, keys] : sources_) {
    std::string_view key = name;
    if (take(key, source->prefix) && !key.empty() && (keys == nullptr || keys->contains(key))) found.push_back(source);
  }
  return found;
}

void Environment::load(const EnvFrom& source, const ConfigMaps& known) {
  if (!budget_.spend(Budget::kWord)) return;
  const auto map = known.find(source.object);
  sources_.emplace_back(&source, map == known.end() ? nullptr : map->second.get());
  if (map == known.end()) {
    unreadByPrefix_.insert_or_assign(source.prefix, &source);
    return;
  }
  for (const auto& [key, value] : *map->second) {
    if (budget_.exhausted()) break;
    define(source.prefix + key, {value, source.source, source.object, key, true});
  }
}

// One pass, as the kubelet makes it: `$$` is a dollar, and `$(` runs to the first `)`.
std::string Environment::expand(std::string_view text) {
  std::string expanded;
  const std::size_t tailAfterLastClose = text.size() - (text.rfind(')') + 1);
  for (std::size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
    expanded += text.substr(0, dollar);
    text.remove_prefix(dollar);
    if (text.starts_with("$(") && text.size() > tailAfterLastClose) {
      const std::size_t close = text.find(')');
      expanded += valueOfReference(text.substr(0, close + 1));
      text.remove_prefix(close + 1);
    } else {
      expanded += '$';
      text.remove_prefix(text.starts_with("$$") ? 2 : 1);
    }
  }
  return expanded.append(text);
}

std::string_view Environment::valueOfReference(std::string_view reference) {
  const std::string_view name = reference.substr(2, reference.size() - 3);
  if (!budget_.spend(2 * Budget::kWord)) return {};
  if (const Variable* variable = find(name)) {
    if (variable->value.size() > expansionBudget_) return kUnreadableValue;
    expansionBudget_ -= variable->value.size();
    return variable->value;
  }
  // With a space or a quote in it, it is a shell's $(command).
  const bool couldBeSet = name.find_first_of(" \t\n\"'") == std::string_view::npos;
  if (couldBeSet && (unreadSourceOf(name) != nullptr || mayNameService(name))) return kUnreadableValue;
  return reference;
}

}  // namespace ergoguard::kube
