#pragma once

#include "input/manifests.h"

namespace ergoguard::input {

// One file's documents. With `isRendering`, something else follows the resources that deploy others.
void loadText(InputFile file, const Result<std::string>& text, const LoadOptions& options, bool isRendering,
              Manifests& manifests);

// Why an object that has containers gave no workload, if its kind is to blame.
inline constexpr std::string_view kUnknownKind = "to check its Pods, add it to customKinds in the config";

}  // namespace ergoguard::input
