#pragma once

#include <optional>
#include <string>

#include "base/text.h"
#include "config/config.h"
#include "policy/verdict.h"
#include "support/manifest.h"

namespace ergoguard::test {

// A Deployment of one container: by default a JDK 21 service about which there is nothing to say.
struct App {
  std::string cpu = "2";
  std::string memory = "4Gi";
  std::string options;  // JAVA_TOOL_OPTIONS
  std::string image = "eclipse-temurin:21-jre";
  std::string command = "java, -jar, app.jar";
  // Each of these is YAML for the inside of a flow list or map.
  std::string env;
  std::string fields;
  std::string annotations;
  std::string spec;
  std::string metadata;
  std::string list = "containers";

  kube::Workload workload() const {
    const auto entry = [](std::string_view key, const std::string& value) {
      return value.empty() ? "" : fmt::format("{}: {}, ", key, value);
    };
    const std::string toolOptions = options.empty() ? "" : "{name: JAVA_TOOL_OPTIONS, value: '" + options + "'}, ";
    return test::workload(fmt::format(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: orders, {}}}, spec: {{template: {{"
        "metadata: {{annotations: {{{}}}}}, spec: {{{}: [{{name: app, image: '{}', command: [{}], env: [{}{}], "
        "resources: {{limits: {{{}{}}}}}, {}}}], {}}}}}}}}}",
        metadata, annotations, list, image, command, toolOptions, env, entry("cpu", cpu), entry("memory", memory),
        fields, spec));
  }
};

inline constexpr const char* kUnknownImage = "registry.example.com/orders:1.4";

// A create, or with `before` an update.
struct Story {
  std::optional<App> before;
  App now;
  policy::Mode mode = policy::Mode::Warn;
  policy::Stage stage = policy::Stage::Planned;
  std::string config;
  launch::Facts facts;
};

struct Outcome {
  policy::ContainerVerdict verdict;  // Without its container.
  bool denied = false;

  // "error serial-fallback, warning heap-shrink", without info unless asked.
  std::string rules(policy::Severity least = policy::Severity::Warning) const {
    std::vector<std::string> names;
    for (const policy::Finding& finding : verdict.findings) {
      if (finding.severity >= least) names.push_back(fmt::format("{} {}", toString(finding.severity), finding.rule));
    }
    return join(names, ", ");
  }

  policy::Finding finding(std::string_view rule) const {
    const auto found = std::ranges::find(verdict.findings, rule, &policy::Finding::rule);
    return found == verdict.findings.end() ? policy::Finding{} : *found;
  }
};

inline Outcome play(const Story& story) {
  const kube::Workload now = story.now.workload();
  const kube::Workload before = story.before.value_or(story.now).workload();
  policy::Verdict verdict = evaluate({now, story.before ? &before : nullptr, story.facts, story.mode, story.stage},
                                     config::parseConfig(story.config).value().policy);
  verdict.containers.at(0).container = nullptr;
  return {std::move(verdict.containers[0]), verdict.denied};
}

}  // namespace ergoguard::test
