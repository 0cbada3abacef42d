#pragma once

#include "policy/scenario.h"
#include "policy/settings.h"

namespace ergoguard::policy {

// Decides which flags a HotSpot container gets, and leaves `subject` as it will be with them. `cautious` is
// inject-safe: no flag that something out of sight could clash with.
void inject(Subject& subject, bool cautious, const Settings& settings);

}  // namespace ergoguard::policy
