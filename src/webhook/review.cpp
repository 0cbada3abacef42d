#include "webhook/review.h"

#include "base/json.h"
#include "base/text.h"
#include "kube/reader.h"
#include "webhook/patch.h"

namespace ergoguard::webhook {
namespace {

// Counts without parsing. What is nested too deep is left for the parser to name.
bool hasTooManyValues(std::string_view json) {
  if (json.size() <= kMaxValues) return false;
  std::size_t values = 0;
  std::int64_t depth = 0;
  bool inString = false;
  for (std::size_t at = 0; at < json.size() && std::cmp_less_equal(depth, kMaxNesting); ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') inString = !inString;
    if (inString) continue;
    const bool opens = c == '{' || c == '[';
    if (opens) ++depth;
    if (c == '}' || c == ']') --depth;
    if ((opens || c == ',') && ++values > kMaxValues) return true;
  }
  return false;
}

void requireText(const Json& value, std::string_view wanted) {
  if (const std::string found = value.text(); found != wanted) {
    value.reject(fmt::format("expected {}, found {}", wanted, value ? inQuotes(found) : "nothing"));
  }
}

// The `request` of a review that can be answered.
Json readRequest(const Json& review) {
  if (!review) review.reject("expected a map, found null");
  requireText(review["kind"], "AdmissionReview");
  requireText(review["apiVersion"], "admission.k8s.io/v1");
  Json request = review["request"];
  if (!request) request.reject("is missing");
  if (const Json uid = request["uid"]; uid.text().empty()) uid.reject("is missing");
  return request;
}

Envelope readEnvelope(const Json& request) {
  return {.uid = request["uid"].text(),
          .operation = request["operation"].text(),
          .subResource = request["subResource"].text(),
          .kind = request["kind"]["kind"].text(),
          .namespaceName = request["namespace"].text(),
          .name = request["name"].text(),
          .user = request["userInfo"]["username"].text(),
          .dryRun = request["dryRun"].boolean().value_or(false)};
}

bool isUpdate(const Envelope& envelope) { return envelope.operation == "UPDATE"; }

// Whether a request of this sort can bear on a JVM, whatever its object.
bool concerns(Route route, const Envelope& envelope) {
  const bool creates = envelope.operation == "CREATE" && envelope.subResource.empty();
  if (route.hook == Hook::Mutate) {
    return creates && (route.mode == policy::Mode::Inject || route.mode == policy::Mode::InjectSafe);
  }
  const bool updates = isUpdate(envelope) && (envelope.subResource.empty() || envelope.subResource == "resize");
  return route.mode != policy::Mode::Off && (creates || updates);
}

// Nothing for a workload that this hook leaves alone.
std::optional<policy::Stage> stageOf(Hook hook, const Envelope& envelope, const kube::Workload& workload) {
  if (hook == Hook::Mutate) {
    // The kubelet runs a static Pod from its own file, so a patch of the mirror would only tell a lie.
    const bool mirror = workload.pod.annotations.contains("kubernetes.io/config.mirror");
    return workload.isPod() && !mirror ? std::optional(policy::Stage::Planned) : std::nullopt;
  }
  if (!envelope.subResource.empty()) return workload.isPod() ? std::optional(policy::Stage::Resize) : std::nullopt;
  return workload.isPod() ? policy::Stage::Admitted : policy::Stage::Planned;
}

std::unique_ptr<const kube::Workload> readObject(const Json& object, const Envelope& envelope,
                                                 const config::Config& config) {
  if (!object) object.reject("is missing");
  if (const Json kind = object["kind"]; !kind) kind.reject("is missing");
  std::optional<kube::Workload> workload = kube::readWorkload(object, config.customKinds);
  if (!workload) return nullptr;
  if (workload->pod.containers.size() > kMaxContainers) {
    object.reject(fmt::format("has more than the limit of {} containers", kMaxContainers));
  }
  if (!envelope.namespaceName.empty()) workload->namespaceName = envelope.namespaceName;
  return std::make_unique<const kube::Workload>(*std::move(workload));
}

// Fills in `decision`, unless reading the request leaves an error with `reader`.
Result<void> judge(Decision& decision, const Json& request, JsonReader& reader, const config::Config& config,
                   lookup::Lookups& lookups) {
  const Route route = decision.route;
  Envelope& envelope = decision.envelope = readEnvelope(request);
  if (envelope.operation.empty()) request["operation"].reject("is missing");
  const Json object = request["object"];
  auto workload = concerns(route, envelope) ? readObject(object, envelope, config) : nullptr;
  const auto previous = workload && isUpdate(envelope) ? readObject(request["oldObject"], envelope, config) : nullptr;
  if (auto read = reader.finish(true); !read) return fail(std::move(read.error()));
  const auto stage = workload ? stageOf(route.hook, envelope, *workload) : std::nullopt;
  if (!stage) return {};

  envelope.kind = workload->kind;
  envelope.name = workload->name;
  const launch::Facts facts = lookups.gather(*workload, previous.get());
  policy::Verdict verdict = policy::evaluate({*workload, previous.get(), facts, route.mode, *stage}, config.policy);
  if (route.hook == Hook::Mutate) decision.patch = patchFor(object, workload->pod, verdict);
  decision.workload = std::move(workload);
  decision.verdict = std::move(verdict);
  decision.failedLookups = facts.failedLookups;
  return {};
}

}  // namespace

tl::expected<Decision, http::Refusal> decide(Route route, std::string_view body, const config::Config& config,
                                             lookup::Lookups& lookups) {
  const auto refuse = [](http::Refusal::Reason reason, std::string cause) {
    return tl::unexpected(http::Refusal{reason, std::move(cause)});
  };
  if (trim(body).empty()) return refuse(http::Refusal::Reason::Json, "the body is empty");
  if (hasTooManyValues(body)) {
    return refuse(http::Refusal::Reason::TooLarge,
                  fmt::format("the body has more than the limit of {} JSON values", kMaxValues));
  }
  JsonReader reader;
  const auto review = reader.parse(body);
  if (!review) return refuse(http::Refusal::Reason::Json, "the body is " + describe(review.error()));
  const auto request = reader.finish(readRequest(*review));
  if (!request)
    return refuse(http::Refusal::Reason::Review, "the body is no AdmissionReview: " + describe(request.error()));

  Decision decision{.route = route, .mayOptOut = config.policy.launch.allowOptOut};
  try {
    if (auto judged = judge(decision, *request, reader, config, lookups); !judged) {
      decision.failure = std::move(judged.error());
    }
  } catch (const std::exception& error) {
    decision.failure = Error{.cause = fmt::format("internal error: {}", error.what())};
  }
  return decision;
}

}  // namespace ergoguard::webhook
