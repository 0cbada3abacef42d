#pragma once

#include <optional>
#include <string>

#include "base/reloaded_file.h"
#include "lookup/cache.h"
#include "lookup/settings.h"

namespace ergoguard::lookup {

// The API server's client. It can make two requests: get a ConfigMap, and list a namespace's LimitRanges.
class Cluster {
 public:
  Result<void> open(const ClusterSettings& settings);

  // Nothing for a name that no object can have, so no name changes the shape of a request's path.
  std::optional<Question> configMap(const std::string& namespaceName, const std::string& name);
  std::optional<Question> limitRanges(const std::string& namespaceName);

 private:
  Result<Answer> get(const std::string& path, const http::Budget& budget,
                     Result<Answer> (*read)(const http::Response&));

  http::Origin server_;
  ReloadedFile<std::string> authorization_;
  ReloadedFile<http::Trust> trust_;
};

}  // namespace ergoguard::lookup
