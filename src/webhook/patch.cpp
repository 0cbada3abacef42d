#include "webhook/patch.h"

#include <algorithm>
#include <map>

#include "base/json_writer.h"
#include "base/text.h"
#include "base/units.h"
#include "kube/records.h"
#include "policy/injection/edit.h"

namespace ergoguard::webhook {
namespace {

constexpr std::size_t kMaxAnnotationBytes = 256 * kKi;  // The API server's limit, on keys and values together.

// Begins an operation. The caller writes its value, and closes it.
JsonWriter& beginAdd(JsonWriter& patch, std::string_view path) {
  return patch.open('{').field("op", "add").field("path", path).key("value");
}

void writeEntry(JsonWriter& patch, const kube::EnvVar& entry) {
  patch.open('{').field("name", entry.name);
  if (entry.source == kube::Source::Literal) {
    patch.field("value", entry.value);
  } else {
    patch.key("valueFrom").open('{').key(entry.source == kube::Source::Secret ? "secretKeyRef" : "configMapKeyRef");
    patch.open('{')
        .field("name", entry.object)
        .field("key", entry.key)
        .key("optional")
        .boolean(true)
        .close('}')
        .close('}');
  }
  patch.close('}');
}

void addEntry(JsonWriter& patch, const std::string& path, const kube::EnvVar& entry) {
  writeEntry(beginAdd(patch, path), entry);
  patch.close('}');
}

void setToolOptions(JsonWriter& patch, const std::string& path, const kube::Container& container,
                    const policy::Injection& injection) {
  const kube::EnvVar toolOptions{std::string(jvm::kToolOptions), injection.toolOptions};
  const auto at = [&](std::size_t index) { return fmt::format("{}/env/{}", path, index); };
  if (container.env.empty()) {
    beginAdd(patch, path + "/env").open('[');
    for (const kube::EnvVar& entry : injection.inherited) writeEntry(patch, entry);
    writeEntry(patch, toolOptions);
    patch.close(']').close('}');
  } else if (!injection.envIndex) {
    for (const kube::EnvVar& entry : injection.inherited) addEntry(patch, path + "/env/-", entry);
    addEntry(patch, path + "/env/-", toolOptions);
  } else if (injection.inherited.empty()) {
    beginAdd(patch, at(*injection.envIndex) + "/value").text(injection.toolOptions).close('}');
  } else {
    std::size_t index = *injection.envIndex;
    beginAdd(patch, at(index) + "/name").text(kube::kInherited).close('}');
    for (const kube::EnvVar& entry : injection.inherited) addEntry(patch, at(index++), entry);
    addEntry(patch, at(index + 1), toolOptions);
  }
}

// A copy of a Pod may carry the record without the flags.
bool stillHas(const kube::Container& container, std::string_view flags) {
  const kube::EnvVar* entry = policy::literalToolOptions(container);
  return entry != nullptr && policy::withoutWords(entry->value, flags) != entry->value;
}

kube::StringMap recordsFor(const kube::Pod& pod, const policy::Verdict& verdict) {
  const kube::ByContainer earlier = kube::readInjected(pod);
  std::string injected;
  std::string limits;
  const auto add = [](std::string& record, const kube::Container& container, std::string_view text) {
    if (!text.empty()) record.append(record.empty() ? "" : "; ").append(container.name).append(": ").append(text);
  };
  for (const policy::ContainerVerdict& judged : verdict.containers) {
    const kube::Container& container = *judged.container;
    const auto kept = earlier.find(container.name);
    if (judged.injection) {
      add(injected, container, judged.injection->flags);
    } else if (kept != earlier.end() && stillHas(container, kept->second)) {
      add(injected, container, kept->second);
    }
    if (judged.prediction) add(limits, container, kube::describeLimits(effectiveResources(pod, container)));
  }
  return {{std::string(kube::kInjectedRecord), std::move(injected)},
          {std::string(kube::kLimitsRecord), std::move(limits)}};
}

}  // namespace

bool hasRoomFor(const kube::StringMap& annotations, const kube::StringMap& records) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : records) bytes += key.size() + value.size();
  for (const auto& [key, value] : annotations) bytes += records.contains(key) ? 0 : key.size() + value.size();
  return bytes <= kMaxAnnotationBytes;
}

void addAnnotations(JsonWriter& patch, const Json& metadata, const kube::StringMap& records) {
  if (!metadata) beginAdd(patch, "/metadata").open('{').close('}').close('}');
  if (!metadata["annotations"]) beginAdd(patch, "/metadata/annotations").open('{').close('}').close('}');
  for (const auto& [key, value] : records) {
    beginAdd(patch, "/metadata/annotations/" + replaceAll(key, "/", "~1")).text(value).close('}');
  }
}

std::string patchFor(const Json& object, const kube::Pod& pod, const policy::Verdict& verdict) {
  const bool injects = std::ranges::any_of(
      verdict.containers, [](const policy::ContainerVerdict& judged) { return judged.injection.has_value(); });
  const auto recordedLimits = pod.annotations.find(kube::kLimitsRecord);
  if (!injects && recordedLimits == pod.annotations.end()) return "";
  const kube::StringMap records = recordsFor(pod, verdict);
  const bool hasRoom = hasRoomFor(pod.annotations, records);
  // Another webhook may have changed the limits since an earlier pass, and not by enough to change the flags.
  if (!injects && (recordedLimits->second == records.at(recordedLimits->first) || !hasRoom)) return "";

  JsonWriter patch;
  patch.open('[');
  for (const policy::ContainerVerdict& judged : verdict.containers) {
    if (!judged.injection) continue;
    setToolOptions(patch, judged.container->pointer.substr(pod.pointer.size()), *judged.container, *judged.injection);
  }
  if (hasRoom) addAnnotations(patch, object["metadata"], records);
  return patch.close(']').finish();
}

}  // namespace ergoguard::webhook
