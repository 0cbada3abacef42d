#pragma once

#include "launch/family.h"
#include "shell/variables.h"

namespace ergoguard::launch {

// Gives a profile's script what the real one reads from the cgroup, from /proc and from `java -version`.
void exportMachine(const ContainerContext& context, const Family& family, shell::Variables& variables);

}  // namespace ergoguard::launch
