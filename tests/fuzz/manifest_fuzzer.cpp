#include <cstdint>
#include <cstdlib>

#include "base/document.h"
#include "base/yaml.h"
#include "kube/reader.h"
#include "policy/verdict.h"

// The path of `check`: any bytes as YAML, then through the policy.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ergoguard;
  static const policy::Settings settings;
  JsonReader reader;
  const auto onError = [](const Error& error) {
    if (error.line < 1 || error.cause.empty()) std::abort();
  };
  const auto onDocument = [&](const YamlNode& root) {
    std::vector<kube::Workload> workloads;
    const Result<void> read =
        readNode(reader, root, [&](const Json& object) { workloads = kube::readWorkloads(object, {}); });
    if (!read) return onError(read.error());
    for (const kube::Workload& workload : workloads)
      policy::evaluate({.workload = workload, .facts = {}, .mode = policy::Mode::Inject}, settings);
  };
  parseYaml({reinterpret_cast<const char*>(data), size}, onDocument, onError);
  return 0;
}
