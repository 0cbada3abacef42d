#pragma once

#include "input/render/data.h"
#include "input/render/tree.h"

namespace ergoguard::input {

// The `resources` of the kustomization that Flux makes up for a folder that has none.
Data resourcesAsFluxLists(const Tree& tree, const std::string& folder);

}  // namespace ergoguard::input
