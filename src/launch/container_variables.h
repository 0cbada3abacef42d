#pragma once

#include <optional>
#include <vector>

#include "launch/family.h"
#include "shell/variables.h"

namespace ergoguard::launch {

// What the kubelet gives a container's first process: the image's variables, and the Pod's over them.
class ContainerVariables final : public shell::Inherited {
 public:
  explicit ContainerVariables(const ContainerContext& context) : pod_(context.environment), image_(context.config) {}

  std::optional<shell::Value> valueOf(std::string_view name) override;
  bool mayHide(std::string_view name) const override {
    return image_ == nullptr || pod_.unreadSourceOf(name) != nullptr;
  }

  // The envFrom sources that could have set a variable that was asked for.
  const std::vector<const kube::EnvFrom*>& unreadSources() const { return unreadSources_; }

 private:
  const kube::Environment& pod_;
  const image::ImageConfig* image_;  // Null where it is not known.
  std::vector<const kube::EnvFrom*> unreadSources_;
};

}  // namespace ergoguard::launch
