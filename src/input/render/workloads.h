#pragma once

#include "input/render/deployment.h"

namespace ergoguard::input {

// Adds what a deployment gives to `manifests`, with each size traced to the line that decides it.
void addWorkloads(Repository& repository, const Deployment& deployment, const LoadOptions& options,
                  Manifests& manifests);

}  // namespace ergoguard::input
