#pragma once

#include <string>
#include <vector>

#include "check/judge.h"
#include "cli/command.h"

namespace ergoguard::cli {

// What `check`, `fix` and `verify` share.
struct JudgeFlags {
  std::vector<std::string> paths;
  std::string mode;
  std::string config;
  bool skipNonManifests = false;
  bool lookupImages = false;
  std::vector<std::string> registries;
  std::string dockerConfig;
  std::string registryCa;

  // The first of `modes` is the default.
  void declare(CLI::App& app, const std::vector<std::string>& modes);
};

// What those flags and their config file set up.
struct Judging {
  input::LoadOptions loading;
  check::Judge judge;
};

Result<Judging> setUpJudging(const JudgeFlags& flags, const Console& console);

}  // namespace ergoguard::cli
