#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kube/namespace_objects.h"
#include "launch/facts.h"
#include "lookup/revisions.h"

namespace ergoguard::lookup {

struct ImageAnswer {
  std::string digest;  // Of the manifest or index that the reference named.
  std::shared_ptr<const image::ImageConfig> config;
};

struct ConfigMapAnswer {
  std::shared_ptr<const kube::StringMap> data;  // Null where there is no such ConfigMap.
};

struct LimitRangesAnswer {
  std::vector<kube::LimitRange> ranges;
};

struct RevisionAnswer {
  std::optional<Revision> revision;
};

using Answer = std::variant<ImageAnswer, ConfigMapAnswer, LimitRangesAnswer, RevisionAnswer>;

// About how much memory it holds.
std::size_t bytesOf(const Answer& answer);

}  // namespace ergoguard::lookup
