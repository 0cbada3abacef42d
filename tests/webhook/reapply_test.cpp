#include <gmock/gmock.h>

#include "webhook/reviews.h"

namespace ergoguard::webhook::test {
namespace {

const std::string kOther = R"({"name": "A", "value": "\"é\n"})";
const std::string kLiteral = R"({"name": "JAVA_TOOL_OPTIONS", "value": "-Da=b"})";
const std::string kReference =
    R"({"name": "JAVA_TOOL_OPTIONS", "valueFrom": {"secretKeyRef": {"name": "db", "key": "k", "optional": true}}})";

// Its sidecar has this env.
json manifestWith(const std::string& entries) {
  json pod = podOf({{{"name", "web"}, {"image", "nginx"}}});
  json& sidecar = pod["spec"]["initContainers"][0] = javaContainer("1", "1Gi");
  sidecar["restartPolicy"] = "Always";
  if (!entries.empty()) sidecar["env"] = json::parse("[" + entries + "]");
  return pod;
}

json admitted(const json& pod, const json& old = nullptr) {
  const json answer = ask("/mutate", reviewOf(pod, old));
  return answer.contains("patch") ? pod.patch(patchIn(answer)) : pod;
}

TEST(Reapply, TheManifestBecomesThePatchedPodAgain) {
  const std::vector<std::string> lists = {"", kOther, kLiteral + "," + kOther, kOther + "," + kReference};
  for (const std::string& entries : lists) {
    const json manifest = manifestWith(entries);
    const json made = admitted(manifest);
    ASSERT_NE(made, manifest);
    EXPECT_EQ(admitted(manifest, made), made) << entries;
    EXPECT_FALSE(ask("/mutate", reviewOf(made, made)).contains("patch"));
  }
}

TEST(Reapply, WhatAMergeLeavesIsMendedToo) {
  const json made = admitted(manifestWith(kReference + "," + kOther));
  json merged = made;
  json& env = merged["spec"]["initContainers"][0]["env"];
  env[2]["valueFrom"] = json::parse(kReference)["valueFrom"];
  std::swap(env[0], env[3]);
  EXPECT_EQ(admitted(merged, made), made);
}

TEST(Reapply, ARealChangeIsLeftForTheApiServer) {
  const std::pair<std::string, std::string> edits[] = {
      {"", kOther},
      {"", kLiteral},
      {kOther, ""},
      {kLiteral, ""},
      {kLiteral, kReference},
      {kLiteral, kLiteral + "," + kLiteral},
      {kLiteral, R"({"name": "JAVA_TOOL_OPTIONS", "value": "-Da=c"})"},
      {kReference, ""},
      {kReference, kLiteral},
      {kReference, R"({"name": "JAVA_TOOL_OPTIONS", "valueFrom": {"secretKeyRef": {"name": "db", "key": "k"}}})"},
  };
  for (const auto& [before, after] : edits) {
    EXPECT_EQ(admitted(manifestWith(after), admitted(manifestWith(before))), manifestWith(after))
        << before << " to " << after;
  }
}

TEST(Reapply, ARecordWithoutItsFlagsRestoresNothing) {
  json copy = manifestWith(R"({"name": "JAVA_TOOL_OPTIONS"})");
  copy["metadata"]["annotations"]["ergoguard.io/injected"] = "app: -XX:+UseG1GC";
  EXPECT_EQ(admitted(manifestWith(""), copy), manifestWith(""));
}

}  // namespace
}  // namespace ergoguard::webhook::test
