#pragma once

#include <map>

#include <nlohmann/json_fwd.hpp>

#include "check/report.h"

namespace ergoguard::report {

inline constexpr const char* kReportGroupVersion = "wgpolicyk8s.io/v1alpha2";
inline constexpr const char* kManagedByLabel = "app.kubernetes.io/managed-by";
inline constexpr const char* kContentAnnotation = "ergoguard.io/content";

// One PolicyReport for each workload that has a JVM, and owned by it. It holds no time, so it changes only with its
// findings.
std::vector<nlohmann::json> policyReportsOf(const check::Report& report);

}  // namespace ergoguard::report
