#pragma once

#include "image/catalog.h"
#include "launch/launch.h"

namespace ergoguard::launch {

// What the owner says of a container in ergoguard.io/jvm, jdk, profile and outside-heap.
struct Annotations {
  template <typename T>
  struct Stated {
    T value;
    bool ofContainer;  // Not of the whole Pod, which may hold sidecars that the owner never thought of.
  };

  std::optional<Stated<bool>> jvm;
  std::optional<Stated<jvm::Jdk>> jdk;
  std::optional<Stated<const image::Profile*>> profile;
  std::optional<Stated<std::int64_t>> outsideHeapBytes;
  std::vector<std::string> faults;
};

Annotations readAnnotations(const kube::Pod& pod, const kube::Container& container, const image::Catalog& catalog,
                            bool allowOptOut);

}  // namespace ergoguard::launch
