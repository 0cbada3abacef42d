#pragma once

#include <map>
#include <string_view>

#include "kube/workload.h"

namespace ergoguard::kube {

// What the webhook notes on a Pod that it patches. Each annotation reads "app: TEXT; proxy: TEXT".

inline constexpr std::string_view kInjectedRecord = "ergoguard.io/injected";

using ByContainer = std::map<std::string_view, std::string_view>;

// The flags that each container was given, as views into the Pod.
ByContainer readInjected(const Pod& pod);

}  // namespace ergoguard::kube
