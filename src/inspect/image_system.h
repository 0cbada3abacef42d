#pragma once

#include <set>

#include "image/config.h"
#include "inspect/file_tree.h"
#include "shell/host.h"

namespace ergoguard::inspect {

// One start of an image: what its scripts see, and a record of what they looked at.
class ImageSystem final : public shell::System {
 public:
  using Overrides = std::map<std::string, std::optional<shell::Value>, std::less<>>;

  // It keeps references. An override without a value unsets the variable.
  ImageSystem(const FileTree& tree, const image::ImageConfig& config, const Overrides& overrides)
      : tree_(tree), config_(config), overrides_(overrides) {}

  std::optional<shell::Value> valueOf(std::string_view name) override;
  bool mayHide(std::string_view /*name*/) const override { return false; }
  shell::MountedFile open(const shell::Value& path, shell::Variables& variables) override;
  shell::Truth test(std::string_view operation, const shell::Value& path, shell::Variables& variables) override;
  std::string findProgram(const shell::Value& name, shell::Variables& variables) override;
  std::optional<shell::Argv> glob(const shell::Value& pattern, shell::Variables& variables) override;
  void overwrite(const shell::Value& path, shell::Variables& variables) override;
  std::optional<shell::Outcome> imitate(const shell::Argv& argv, const shell::Value& input,
                                        shell::Variables& variables) override;

  const std::set<std::string, std::less<>>& variablesRead() const { return variablesRead_; }
  // The files that were read or looked for, as the script spelt them.
  const std::set<std::string>& filesSought() const { return filesSought_; }

 private:
  // Nothing where it is not known what is there: the path is unknown, the script has written it, or the runtime does.
  std::optional<std::string> settled(const shell::Value& path, shell::Variables& variables) const;
  std::string searchPath(const shell::Value& name, shell::Variables& variables) const;
  std::optional<shell::Outcome> tellPath(std::string_view program, const shell::Argv& argv,
                                         shell::Variables& variables);

  const FileTree& tree_;
  const image::ImageConfig& config_;
  const Overrides& overrides_;
  std::set<std::string, std::less<>> variablesRead_;
  std::set<std::string> filesSought_;
  std::set<std::string> written_;
};

}  // namespace ergoguard::inspect
