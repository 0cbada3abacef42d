#pragma once

#include <map>
#include <memory>

#include "image/profile.h"
#include "inspect/layers.h"

namespace ergoguard::inspect {

// Gives the profiles of registry images for `check --inspect`, and keeps them on disk by digest.
class Inspector {
 public:
  using Answer = Result<std::shared_ptr<const image::Profile>>;
  using ProgressOf = std::function<Progress(const std::string& image)>;

  Inspector(std::shared_ptr<lookup::Registries> registries, ProgressOf progressOf)
      : registries_(std::move(registries)), progressOf_(std::move(progressOf)) {}

  const Answer& profileOf(const std::string& image, const kube::StringMap& nodeSelector);

 private:
  Answer fetch(const std::string& image, const kube::StringMap& nodeSelector) const;

  std::shared_ptr<lookup::Registries> registries_;
  ProgressOf progressOf_;
  std::map<std::string, Answer> answers_;
};

}  // namespace ergoguard::inspect
