#include "kube/resize_history.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>

namespace ergoguard::kube {
namespace {

// Times are RFC 3339 in UTC, so they sort as text. This one sorts after any.
constexpr std::string_view kUnknownTime = "~";

std::optional<std::string> timeOfLastResize(const Json& metadata) {
  const std::vector<Json> managers = metadata["managedFields"].items();
  // Without these entries, only the generation tells that the spec has changed at all.
  if (managers.empty() && metadata["generation"].integer() > 1) return std::string(kUnknownTime);
  std::optional<std::string> last;
  for (const Json& manager : managers) {
    if (manager["subresource"].text() != "resize") continue;
    last = std::max(last.value_or(""), manager["time"] ? manager["time"].text() : std::string(kUnknownTime));
  }
  return last;
}

}  // namespace

void readResizeHistory(const Json& object, Pod& pod) {
  const std::optional<std::string> resized = timeOfLastResize(object["metadata"]);
  if (!resized) return;
  std::map<std::string, StartedWith> restarted;
  for (const std::string_view list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Json& status : object["status"][list].items()) {
      if (status["state"]["running"]["startedAt"].text() > *resized) {
        restarted[status["name"].text()] = StartedWith::Present;
      } else if (status["restartCount"].integer() > 0) {
        restarted[status["name"].text()] = StartedWith::Unknown;
      }
    }
  }
  for (Container& container : pod.containers) {
    const auto found = restarted.find(container.name);
    container.startedWith = found == restarted.end() ? StartedWith::Original : found->second;
  }
}

}  // namespace ergoguard::kube
