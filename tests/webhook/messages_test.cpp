#include "webhook/messages.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace ergoguard::webhook::test {
namespace {

using policy::Severity;
using testing::ElementsAre;

Decision decisionWith(const std::vector<std::pair<std::string, std::vector<policy::Finding>>>& containers) {
  kube::Workload workload{.kind = "Pod"};
  for (const auto& [name, findings] : containers) workload.pod.containers.push_back({.name = name});
  Decision decision{.workloads = {workload}};
  for (std::size_t index = 0; index < containers.size(); ++index) {
    decision.verdict.containers.push_back(
        {.container = &decision.workloads[0].pod.containers[index], .findings = containers[index].second});
  }
  return decision;
}

std::string repeated(std::string_view text, std::size_t times) {
  return replaceAll(std::string(times, '.'), ".", text);
}

Decision mixedDecision() {
  return decisionWith({{"a", {{"w", Severity::Warning, "mild", {"mend"}}, {"i", Severity::Info, "note", {"read"}}}},
                       {"b", {{"y", Severity::Error, "grave", {"fix"}}, {"x", Severity::Error, "worse", {"act"}}}},
                       {"c", {{"y", Severity::Error, "grave", {"fix"}}}}});
}

TEST(Messages, WarningsComeGravestFirstAndWithoutInfo) {
  EXPECT_THAT(warnings(mixedDecision()), ElementsAre("ergoguard: b: grave; fix [y]", "ergoguard: b: worse; act [x]",
                                                     "ergoguard: c: grave; fix [y]", "ergoguard: a: mild; mend [w]"));
}

TEST(Messages, ADenialTakesTheErrorsAndLeavesTheWarnings) {
  Decision decision = mixedDecision();
  decision.verdict.denied = true;
  const std::string reasons =
      "ergoguard: b: grave; fix [y]. ergoguard: b: worse; act [x]. ergoguard: c: grave; fix [y]";
  EXPECT_EQ(denial(decision), reasons + R"(. To go ahead anyway, annotate the Pod with ergoguard.io/ignore: "x,y")");
  EXPECT_THAT(warnings(decision), ElementsAre("ergoguard: a: mild; mend [w]"));
  decision.mayOptOut = false;
  EXPECT_EQ(denial(decision), reasons);
}

TEST(Messages, TheWayOutIsACommandOnlyForWhatExistsUnderPlainNames) {
  const auto wayOut = [](const std::string& operation, const std::string& name) {
    Decision decision = decisionWith({{"a", {{"serial-fallback", Severity::Error, "grave", {"fix"}}}}});
    const auto containers = std::exchange(
        decision.workloads[0], (kube::Workload{.group = "apps",
                                               .kind = "Deployment",
                                               .namespaceName = "shop",
                                               .name = name,
                                               .annotations = {{"ergoguard.io/ignore", "heap-shrink, $(nonsense)"}}}));
    decision.envelope.operation = operation;
    return denial(decision);
  };
  EXPECT_THAT(wayOut("UPDATE", "orders"),
              testing::EndsWith("which causes no rollout: kubectl annotate -n shop --overwrite deployment.apps/orders "
                                "ergoguard.io/ignore=heap-shrink,serial-fallback"));
  const auto inWords =
      testing::EndsWith(R"(annotate the Deployment with ergoguard.io/ignore: "heap-shrink,serial-fallback")");
  EXPECT_THAT(wayOut("CREATE", "orders"), inWords);
  EXPECT_THAT(wayOut("UPDATE", "a;b"), inWords);
}

TEST(Messages, ARollbackSaysWhyItPassedHoweverManyFindingsThereAre) {
  Decision decision = decisionWith({kMaxWarnings, {"a", {{"e", Severity::Error, "grave", {"fix"}}}}});
  decision.envelope.kind = "StatefulSet";
  decision.returnsTo = 3;
  const std::vector<std::string> lines = warnings(decision);
  ASSERT_EQ(lines.size(), kMaxWarnings);
  EXPECT_EQ(lines.back(), "ergoguard: not denied, as this is a rollback to revision 3 of the StatefulSet");
}

TEST(Messages, ALongWarningLosesWhatMattersLeast) {
  const policy::Remedy remedy{"do A", {"B"}, {"if C, do D"}};
  const std::size_t room = kMaxWarningRunes - std::string_view("ergoguard: app: ;  [rule]").size();
  const struct {
    std::string message;
    policy::Remedy remedy;
    std::string expected;
  } cases[] = {
      {repeated("é", room - 22), remedy, repeated("é", room - 22) + "; do A, or B; if C, do D"},
      {repeated("é", room - 21), remedy, repeated("é", room - 21) + "; do A; if C, do D"},
      {repeated("é", room - 15), remedy, repeated("é", room - 15) + "; do A"},
      {repeated("é", 1000), remedy, repeated("é", room - 7) + "...; do A"},
      {"short", {repeated("€", 1000)}, "short; " + repeated("€", room - 8) + "..."},
      {repeated("é", 1000), {repeated("€", 1000)}, repeated("é", 45) + "...; " + repeated("€", room - 51) + "..."},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(warnings(decisionWith({{"app", {{"rule", Severity::Warning, each.message, each.remedy}}}})),
                ElementsAre("ergoguard: app: " + each.expected + " [rule]"));
  }
}

TEST(Messages, ANameCannotMakeTheApiServerDropAWarning) {
  EXPECT_THAT(warnings(decisionWith({{"a\nb\x1b" + repeated("c", 500), {{"r", Severity::Warning, "m", {"do"}}}}})),
              ElementsAre("ergoguard: a b?" + repeated("c", 56) + "...: m; do [r]"));
}

TEST(Messages, ManyFindingsAreCountedAndTheErrorAmongThemIsShown) {
  std::vector<std::pair<std::string, std::vector<policy::Finding>>> containers(
      kMaxWarnings, {"a", {{"w", Severity::Warning, "mild", {"mend"}}}});
  EXPECT_THAT(warnings(decisionWith(containers)), testing::Each("ergoguard: a: mild; mend [w]"));
  containers.push_back({"last", {{"e", Severity::Error, "grave", {"fix"}}}});
  const std::vector<std::string> lines = warnings(decisionWith(containers));
  ASSERT_EQ(lines.size(), kMaxWarnings);
  EXPECT_EQ(lines.front(), "ergoguard: last: grave; fix [e]");
  EXPECT_EQ(lines.back(), "ergoguard: 2 more findings; ergoguard check lists them all");
}

}  // namespace
}  // namespace ergoguard::webhook::test
