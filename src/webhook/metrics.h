#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "http/server/refusal.h"
#include "webhook/decision.h"

namespace ergoguard::webhook {

// No label holds text from a request. Thread-safe.
class Metrics {
 public:
  explicit Metrics(const std::string& version);
  ~Metrics();

  void countReview(const Decision& decision, std::chrono::duration<double> took);
  void countRefusal(const http::Refusal& refusal);
  void countReload(const std::string& what, bool ok);
  void setCertificateExpiry(std::chrono::sys_seconds expiry);

  // In Prometheus's text format.
  std::string text() const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace ergoguard::webhook
