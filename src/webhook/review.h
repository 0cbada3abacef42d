#pragma once

#include <string_view>

#include "config/config.h"
#include "http/server/refusal.h"
#include "lookup/lookups.h"
#include "webhook/decision.h"

namespace ergoguard::webhook {

// A value costs far more memory than the two bytes that can spell it, so the size of a body is no bound by itself.
inline constexpr std::size_t kMaxValues = 250'000;
inline constexpr std::size_t kMaxContainers = 10'000;

// Judges the AdmissionReview in `body`. Only a body that is no review is refused: a review that cannot be evaluated
// gives a decision with a failure. Pure but for the lookups, and thread-safe.
tl::expected<Decision, http::Refusal> decide(Route route, std::string_view body, const config::Config& config,
                                             lookup::Lookups& lookups);

}  // namespace ergoguard::webhook
