#pragma once

#include "audit/prometheus.h"
#include "launch/facts.h"

namespace ergoguard::audit {

// By Pod and container. The container is empty where a JVM's metrics do not name it.
using Observations = std::map<std::pair<std::string, std::string>, launch::Observed>;

// What Micrometer, the OpenTelemetry agent, the JMX exporter and cAdvisor say of a namespace, in a fixed number of
// queries. A Pod that has ended has no collector and no heap, but keeps its history.
Result<Observations> observeNamespace(Prometheus& prometheus, const std::string& space, std::chrono::seconds window);

}  // namespace ergoguard::audit
