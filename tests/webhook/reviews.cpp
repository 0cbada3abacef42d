#include "webhook/reviews.h"

#include <openssl/evp.h>

#include "base/files.h"
#include "webhook/response.h"
#include "webhook/review.h"

namespace ergoguard::webhook::test {

json javaContainer(const std::string& cpu, const std::string& memory, const std::string& name) {
  return {{"name", name},
          {"image", "eclipse-temurin:21-jre"},
          {"command", {"java", "-jar", "app.jar"}},
          {"resources", {{"limits", {{"cpu", cpu}, {"memory", memory}}}}}};
}

json podOf(const std::vector<json>& containers) {
  return {{"apiVersion", "v1"},
          {"kind", "Pod"},
          {"metadata", {{"name", "orders"}}},
          {"spec", {{"containers", containers}}}};
}

json deploymentOf(const std::vector<json>& containers) {
  return {{"apiVersion", "apps/v1"},
          {"kind", "Deployment"},
          {"metadata", {{"name", "orders"}}},
          {"spec", {{"template", {{"spec", {{"containers", containers}}}}}}}};
}

json reviewOf(const json& object, const json& old, const std::string& subResource) {
  return {{"apiVersion", "admission.k8s.io/v1"},
          {"kind", "AdmissionReview"},
          {"request",
           {{"uid", "u-1"},
            {"namespace", "shop"},
            {"operation", old.is_null() ? "CREATE" : "UPDATE"},
            {"subResource", subResource},
            {"userInfo", {{"username", "deployer"}}},
            {"object", object},
            {"oldObject", old}}}};
}

json recorded(const std::string& name) {
  return json::parse(readFile(ERGOGUARD_SOURCE_DIR "/tests/webhook/reviews/" + name + ".json").value());
}

Route routeAt(const std::string& path) {
  const auto all = routes();
  return std::map(all.begin(), all.end()).at(path);
}

json ask(const std::string& path, const json& review, const std::string& config) {
  const auto lookups = lookup::Lookups::create({}).value();
  const auto decision = decide(routeAt(path), review.dump(), config::parseConfig(config).value(), *lookups);
  if (!decision) throw std::invalid_argument(decision.error().cause);
  return json::parse(response(*decision, summarize(*decision))).at("response");
}

std::vector<std::string> rulesWarnedOf(const json& response) {
  std::vector<std::string> rules;
  for (const std::string warning : response.value("warnings", json::array())) {
    const std::size_t begin = warning.rfind('[') + 1;
    rules.push_back(warning.substr(begin, warning.rfind(']') - begin));
  }
  return rules;
}

json patchIn(const json& response) {
  const std::string encoded = response.at("patch");
  std::string decoded(encoded.size(), '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(decoded.data()),
                  reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size()));
  return json::parse(decoded.substr(0, decoded.find('\0')));
}

}  // namespace ergoguard::webhook::test
