// Any body, on the routes that do most. Beyond not crashing: the response is JSON, its warnings fit the API server's
// limits, and its patch applies and leaves nothing for a second pass to do.
#include <algorithm>
#include <cstdlib>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "webhook/messages.h"
#include "webhook/response.h"
#include "webhook/review.h"

namespace ergoguard::webhook {
namespace {

using nlohmann::json;

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken: {}\n", promise);
  std::abort();
}

tl::expected<Decision, http::Refusal> decideByDefault(Route route, std::string_view body) {
  static const config::Config config = config::parseConfig("").value();
  static const auto lookups = lookup::Lookups::create(config.lookups).value();
  return decide(route, body, config, *lookups);
}

void checkPatch(const Decision& decision, std::string_view body) {
  const json patch = json::parse(decision.patch);
  json review = json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (review.is_discarded()) return;  // The two parsers differ on the largest numbers.
  json& pod = review["request"]["object"];
  pod = pod.patch(patch);
  const auto again = decideByDefault(decision.route, review.dump());
  require(again && !again->failure, "the patched Pod can be evaluated");
  require(again->patch.empty(), "a second pass changes nothing");
}

// Whether the body is a review.
bool checkRoute(Route route, std::string_view body) {
  const auto decision = decideByDefault(route, body);
  if (!decision) {
    require(printable(decision.error().cause) == decision.error().cause, "a refusal is one line");
    return false;
  }
  require(!decision->failure || !decision->failure->cause.starts_with("internal error"), "nothing throws");
  require(json::accept(response(*decision, summarize(*decision))), "the response is JSON");
  const std::vector<std::string> lines = warnings(*decision);
  require(lines.size() <= kMaxWarnings, "the warnings are few");
  for (const std::string& line : lines) require(printable(line, kMaxWarningRunes) == line, "a warning fits");
  if (!decision->patch.empty()) checkPatch(*decision, body);
  return true;
}

}  // namespace
}  // namespace ergoguard::webhook

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace ergoguard::webhook;
  using enum ergoguard::policy::Mode;
  for (const Route route : {Route{Hook::Validate, Enforce}, {Hook::Mutate, Inject}, {Hook::Mutate, InjectSafe}}) {
    if (!checkRoute(route, {data, size})) break;
  }
  return 0;
}
