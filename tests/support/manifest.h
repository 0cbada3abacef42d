#pragma once

#include <stdexcept>
#include <string_view>

#include "base/document.h"
#include "kube/reader.h"

namespace ergoguard::test {

// The workload in a YAML manifest. Throws if there is none.
inline kube::Workload workload(std::string_view yaml) {
  std::optional<kube::Workload> found;
  const auto read = readDocument(yaml, [&](const Json& root) {
    for (kube::Workload& one : kube::readWorkloads(root, {})) found = std::move(one);
  });
  if (!read || !found) throw std::invalid_argument(read ? "no workload" : describe(read.error()));
  return *found;
}

}  // namespace ergoguard::test
