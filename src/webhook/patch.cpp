#include "webhook/patch.h"

#include <algorithm>
#include <map>

#include "base/json_writer.h"
#include "base/text.h"
#include "base/units.h"
#include "kube/records.h"

namespace ergoguard::webhook {
namespace {

constexpr std::size_t kMaxAnnotationBytes = 256 * kKi;  // The API server's limit, on keys and values together.

// Begins an operation. The caller writes its value, and closes it.
JsonWriter& beginAdd(JsonWriter& patch, std::string_view path) {
  return patch.open('{').field("op", "add").field("path", path).key("value");
}

void setToolOptions(JsonWriter& patch, const std::string& path, const kube::Container& container,
                    const policy::Injection& injection) {
  if (injection.envIndex) {
    beginAdd(patch, fmt::format("{}/env/{}/value", path, *injection.envIndex)).text(injection.toolOptions).close('}');
    return;
  }
  const bool first = container.env.empty();
  beginAdd(patch, path + (first ? "/env" : "/env/-"));
  if (first) patch.open('[');
  patch.open('{').field("name", jvm::kToolOptions).field("value", injection.toolOptions).close('}');
  if (first) patch.close(']');
  patch.close('}');
}

// A copy of a Pod may carry the record without the flags.
bool stillHas(const kube::Container& container, std::string_view flags) {
  const auto entry = std::ranges::find(container.env, jvm::kToolOptions, &kube::EnvVar::name);
  constexpr std::size_t kLongerThanAnyInjection = 512;
  return entry != container.env.end() && flags.size() < kLongerThanAnyInjection && contains(entry->value, flags);
}

// "app: FLAGS; proxy: FLAGS". It keeps what an earlier pass recorded, as another webhook may since have added a
// container or changed a limit.
std::string injectionRecord(const kube::Pod& pod, const policy::Verdict& verdict) {
  const kube::ByContainer earlier = kube::readInjected(pod);
  std::vector<std::string> entries;
  for (const policy::ContainerVerdict& judged : verdict.containers) {
    std::string flags = judged.injection ? " " + judged.injection->flags : "";
    const auto kept = earlier.find(judged.container->name);
    if (kept != earlier.end() && stillHas(*judged.container, kept->second)) flags.append(" ").append(kept->second);
    if (!flags.empty()) entries.push_back(judged.container->name + ":" + flags);
  }
  return join(entries, "; ");
}

bool hasRoomFor(const kube::StringMap& annotations, std::string_view record) {
  std::size_t bytes = kube::kInjectedRecord.size() + record.size();
  for (const auto& [key, value] : annotations) bytes += key == kube::kInjectedRecord ? 0 : key.size() + value.size();
  return bytes <= kMaxAnnotationBytes;
}

void setRecord(JsonWriter& patch, const Json& metadata, std::string_view record) {
  if (!metadata) beginAdd(patch, "/metadata").open('{').close('}').close('}');
  if (!metadata["annotations"]) beginAdd(patch, "/metadata/annotations").open('{').close('}').close('}');
  beginAdd(patch, "/metadata/annotations/" + replaceAll(kube::kInjectedRecord, "/", "~1")).text(record).close('}');
}

}  // namespace

std::string patchFor(const Json& object, const kube::Pod& pod, const policy::Verdict& verdict) {
  const auto injects = [](const policy::ContainerVerdict& judged) { return judged.injection.has_value(); };
  if (std::ranges::none_of(verdict.containers, injects)) return "";
  JsonWriter patch;
  patch.open('[');
  for (const policy::ContainerVerdict& judged : verdict.containers) {
    if (!judged.injection) continue;
    setToolOptions(patch, judged.container->pointer.substr(pod.pointer.size()), *judged.container, *judged.injection);
  }
  const std::string record = injectionRecord(pod, verdict);
  if (hasRoomFor(pod.annotations, record)) setRecord(patch, object["metadata"], record);
  return patch.close(']').finish();
}

}  // namespace ergoguard::webhook
