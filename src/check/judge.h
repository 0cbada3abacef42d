#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "cli/command.h"
#include "config/config.h"
#include "input/manifests.h"
#include "lookup/lookups.h"
#include "policy/verdict.h"

namespace ergoguard::check {

// What `check` and `fix` share.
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

// The defaults where `path` is empty.
Result<config::Config> loadConfig(const std::string& path);

// One version of a workload, with the input that it came in.
struct Located {
  const input::Manifest& manifest;
  const input::Manifests& input;
};

// Brings manifests before the policy.
class Judge {
 public:
  static Result<Judge> create(const JudgeFlags& flags, const cli::Console& console);

  input::Manifests load(const std::vector<std::string>& paths) const;

  policy::Verdict judge(const Located& now, const Located* previous);

 private:
  Judge(const cli::Console& console, config::Config config) : console_(console), config_(std::move(config)) {}

  void lookUpImages(const kube::Workload& workload, launch::Facts& facts);

  const cli::Console& console_;
  config::Config config_;
  policy::Mode mode_ = policy::Mode::Warn;
  bool skipNonManifests_ = false;
  std::shared_ptr<lookup::Lookups> lookups_;  // Null unless asked for.
  std::set<std::string> reportedFailures_;
};

}  // namespace ergoguard::check
