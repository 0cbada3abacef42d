#pragma once

#include <map>
#include <optional>
#include <vector>

#include "launch/family.h"
#include "shell/variables.h"

namespace ergoguard::launch {

// What the kubelet gives a container's first process: the image's variables, and the Pod's over them.
class ContainerVariables final : public shell::Inherited {
 public:
  ContainerVariables(const ContainerContext& context, shell::Budget& budget);

  std::optional<shell::Value> valueOf(std::string_view name) override;
  bool mayHide(std::string_view name) const override {
    return image_ == nullptr || pod_.unreadSourceOf(name) != nullptr;
  }

  // The envFrom sources that could have set a variable that was asked for.
  const std::vector<const kube::EnvFrom*>& unreadSources() const { return unreadSources_; }

 private:
  shell::Value valueInPod(const std::string& name, const kube::Variable& variable) const;

  const kube::Environment& pod_;
  const image::ImageConfig* image_;  // Null where it is not known.
  shell::Budget& budget_;
  std::map<std::string_view, const kube::EnvVar*> references_;
  std::vector<const kube::EnvFrom*> unreadSources_;
};

}  // namespace ergoguard::launch
