#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "image/config.h"
#include "kube/autoscaler.h"
#include "kube/namespace_objects.h"

namespace ergoguard::launch {

// What is known of a workload from outside its own manifest.
struct Facts {
  kube::ConfigMaps configMaps;
  kube::SecretKeys secretKeys;  // Only ever from files.
  std::vector<kube::LimitRange> limitRanges;
  std::shared_ptr<const kube::Autoscaler> autoscaler;
  std::shared_ptr<const kube::Pod> ownerTemplate;  // For a resize: what the Pod was made from.
  std::map<std::string, std::shared_ptr<const image::ImageConfig>, std::less<>> images;  // By the Pod's own spelling.
  // Images whose lookup was due, and failed or was late. Their environment may hold anything.
  std::set<std::string, std::less<>> lateImages;
  // One clause for each lookup that failed or was late with no earlier answer to use: "image a/b:1: timed out".
  std::vector<std::string> failedLookups;
};

}  // namespace ergoguard::launch
