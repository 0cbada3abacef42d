#include "webhook/request.h"

#include "base/text.h"
#include "kube/reader.h"

namespace ergoguard::webhook {
namespace {

void requireText(const Json& value, std::string_view wanted) {
  if (const std::string found = value.text(); found != wanted) {
    value.reject(fmt::format("expected {}, found {}", wanted, value ? inQuotes(found) : "nothing"));
  }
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

// Wherever the kind keeps its template. They are counted before they are read, as even `{}` becomes a large object.
std::size_t countContainers(const Json& place) {
  if (!place.isObject()) return 0;
  std::size_t count = 0;
  for (const auto& [key, value] : place.fields()) {
    count += key == "containers" || key == "initContainers" ? value.size() : countContainers(value);
  }
  return count;
}

std::unique_ptr<const kube::Workload> readObject(const Json& object, const Envelope& envelope,
                                                 const config::Config& config, bool mayBeCrowded) {
  if (!object) object.reject("is missing");
  if (const Json kind = object["kind"]; !kind) kind.reject("is missing");
  if (mayBeCrowded && countContainers(object) > kMaxContainers) {
    object.reject(fmt::format("has more than the limit of {} containers", kMaxContainers));
    return nullptr;
  }
  std::optional<kube::Workload> workload = kube::readWorkload(object, config.customKinds);
  if (!workload) return nullptr;
  if (!envelope.namespaceName.empty()) workload->namespaceName = envelope.namespaceName;
  return std::make_unique<const kube::Workload>(*std::move(workload));
}

}  // namespace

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

std::optional<Subject> readSubject(const Json& request, const JsonSize& size, Route route, const Envelope& envelope,
                                   const config::Config& config) {
  if (envelope.operation.empty()) request["operation"].reject("is missing");
  if (!concerns(route, envelope)) return std::nullopt;
  const bool mayBeCrowded = size.values > kMaxContainers;
  auto workload = readObject(request["object"], envelope, config, mayBeCrowded);
  if (!workload) return std::nullopt;
  auto previous = isUpdate(envelope) ? readObject(request["oldObject"], envelope, config, mayBeCrowded) : nullptr;
  const auto stage = stageOf(route.hook, envelope, *workload);
  if (!stage) return std::nullopt;
  return Subject{std::move(workload), std::move(previous), *stage};
}

}  // namespace ergoguard::webhook
