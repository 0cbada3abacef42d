#pragma once

#include <string>

#include "launch/analyze.h"
#include "launch/launch.h"

namespace ergoguard::launch::test {

// A Pod in YAML flow style, less its braces. Its first container is the one that is analysed, and is named "app".
struct Given {
  std::string container;  // "image: tomcat, args: [run]"
  std::string annotations;
  std::string spec;  // More fields of the Pod's spec.
  Facts facts;
  Settings settings;
};

Launch launchOf(const Given& given);

Facts withConfigMap(const std::string& name, kube::StringMap data);
Facts withImage(const std::string& name, image::ImageConfig config);

// All of a launch but its JDK and evidence, as one line that leaves out what is empty. An option is followed by its
// origin in <> where that changes, with ? for a presumed one and ! for the image's own.
std::string summary(const Launch& launch);

struct Case {
  Given given;
  std::string expected;
};

void expectSummaries(const std::vector<Case>& cases);

}  // namespace ergoguard::launch::test
