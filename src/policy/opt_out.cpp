#include "policy/opt_out.h"

#include "base/text.h"

namespace ergoguard::policy {
namespace {

// Many times what naming every rule takes, and it keeps a Pod's cost linear in its containers.
constexpr std::size_t kLongestList = 2048;

}  // namespace

void addIgnoredRules(const kube::StringMap& annotations, const kube::Container& container, OptOut& optOut) {
  if (annotations.empty()) return;
  for (const std::string& key : {std::string("ignore"), "ignore." + container.name}) {
    const auto ids = split(kube::annotation(annotations, key).value_or("").substr(0, kLongestList), ", \t\r\n");
    optOut.rules.insert(optOut.rules.end(), ids.begin(), ids.end());
  }
}

OptOut readOptOut(const kube::Pod& pod, const kube::Container& container) {
  OptOut optOut;
  addIgnoredRules(pod.annotations, container, optOut);
  if (const auto inject = kube::annotation(pod, container, "inject")) {
    const std::string word = lowercase(trim(inject->substr(0, kLongestList)));
    // Whoever wrote "no" or "off" did not want a patch.
    optOut.injection = word != "true";
    if (word != "true" && word != "false") {
      optOut.fault =
          "ergoguard.io/inject: " + inQuotes(*inject) + R"( is neither "true" nor "false", and is taken as "false")";
    }
  }
  return optOut;
}

}  // namespace ergoguard::policy
