#pragma once

#include <memory>
#include <optional>

#include "base/json.h"
#include "base/json_size.h"
#include "config/config.h"
#include "webhook/decision.h"

// Reads an AdmissionReview. A field of the wrong shape leaves an error with the JsonReader.
namespace ergoguard::webhook {

inline constexpr std::size_t kMaxContainers = 10'000;

// The `request` of a review that can be answered.
Json readRequest(const Json& review);

Envelope readEnvelope(const Json& request);

// What a review asks to have judged.
struct Subject {
  std::unique_ptr<const kube::Workload> workload;
  std::unique_ptr<const kube::Workload> previous;  // Of an update.
  policy::Stage stage;
};

// Nothing for a request that the route leaves alone.
std::optional<Subject> readSubject(const Json& request, const JsonSize& size, Route route, const Envelope& envelope,
                                   const config::Config& config);

}  // namespace ergoguard::webhook
