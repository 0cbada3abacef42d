#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "kube/workload.h"

namespace ergoguard::kube {

// What the webhook notes on a Pod that it patches. Each annotation reads "app: TEXT; proxy: TEXT".

inline constexpr std::string_view kInjectedRecord = "ergoguard.io/injected";
inline constexpr std::string_view kLimitsRecord = "ergoguard.io/original-limits";

// Carries what JAVA_TOOL_OPTIONS would have been without our entry, so that the kubelet reads it and we need not.
inline constexpr std::string_view kInherited = "ERGOGUARD_INHERITED";

using ByContainer = std::map<std::string_view, std::string_view>;

// The flags that each container was given, as views into the Pod.
ByContainer readInjected(const Pod& pod);

// The limits that each container was created with, as describeLimits wrote them.
ByContainer readOriginalLimits(const Pod& pod);

// "cpu=1 memory=1Gi", exactly, and back again.
std::string describeLimits(const Resources& resources);
std::optional<Resources> parseLimits(std::string_view text);

}  // namespace ergoguard::kube
