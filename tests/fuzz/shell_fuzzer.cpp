// The input is a container's script, the value of its JAVA_OPTS, and a file that it mounts, all at once.
#include <cstdint>
#include <cstdlib>

#include "kube/environment.h"
#include "launch/analyze.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ergoguard;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const kube::Container container{
      .name = "app",
      .image = size % 2 == 0 ? "example/orders" : "apache/kafka",
      .command = {"bash", "-c", text, "name", "-Xmx1g", "two words"},
      .env = {{.name = "JAVA_OPTS", .value = text}, {.name = "SECRET", .source = kube::Source::Secret, .object = "db"}},
      .mounts = {{.volume = "files", .path = "/m"}}};
  const kube::Pod pod{.containers = {container}, .volumes = {{.name = "files", .configMap = "files"}}};
  const launch::Facts facts{
      .configMaps = {{"files", std::make_shared<const kube::StringMap>(kube::StringMap{{"f", text}})}}};

  const launch::Launch launch = launch::Analyzer(pod, facts, {}).analyze(container);
  if (launch.isJvm() && launch.evidence.empty()) std::abort();
  for (const jvm::Option& option : launch.invocation.commandLine) {
    if (!kube::isReadable(option.text) || option.origin.empty()) std::abort();
  }
  return 0;
}
