#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/reloaded_file.h"
#include "http/client/client.h"

namespace ergoguard::audit {

struct PrometheusSettings {
  std::string url;
  std::string tokenFile;
  std::string caFile;
  std::vector<std::string> headers;  // "Name: value"
  std::chrono::seconds window = std::chrono::hours(7 * 24);
};

struct Sample {
  std::map<std::string, std::string, std::less<>> labels;
  double value = 0;
};

class Prometheus {
 public:
  // It contacts nothing.
  Result<void> open(const PrometheusSettings& settings);
  // An instant query that gives a vector.
  Result<std::vector<Sample>> query(const std::string& expression);

 private:
  http::Request request_;
  ReloadedFile<std::string> authorization_;
  ReloadedFile<http::Trust> trust_;
};

}  // namespace ergoguard::audit
