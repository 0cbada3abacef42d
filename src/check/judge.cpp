#include "check/judge.h"

#include <ostream>

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/text.h"
#include "http/server_address.h"

namespace ergoguard::check {
namespace {

// The config's own section is written for the webhook: the command line contacts nothing unless asked, never a cluster,
// and has no API server waiting on it.
Result<lookup::Settings> imageLookupsFor(const JudgeFlags& flags, lookup::ImageSettings images) {
  for (const std::string& registry : flags.registries) {
    if (const auto address = http::parseServerAddress(registry); !address) {
      return fail("--registry: {}", address.error().cause);
    }
    images.registries.push_back(registry);
  }
  if (images.registries.empty()) return fail("--lookup-images needs a --registry, or registries in the config");
  if (!flags.dockerConfig.empty()) images.dockerConfig = flags.dockerConfig;
  if (!flags.registryCa.empty()) images.caFile = flags.registryCa;
  images.enabled = true;
  return lookup::Settings{.timeout = std::chrono::seconds(10), .images = std::move(images)};
}

}  // namespace

void JudgeFlags::declare(CLI::App& app, const std::vector<std::string>& modes) {
  mode = modes.front();
  app.add_option("PATH", paths, "A file, a folder, or - for standard input")->required()->type_name("");
  app.add_option("--mode", mode,
                 fmt::format("Judge as in a namespace of this mode: {} (default {})", join(modes, ", "), mode))
      ->option_text("MODE")
      ->check(CLI::IsMember(modes));
  app.add_option("--config", config, "The policy, as the webhook reads it")->type_name("FILE");
  app.add_flag("--skip-non-manifests", skipNonManifests, "Pass over named files that are no manifests, as in a folder");
  CLI::Option* lookup = app.add_flag("--lookup-images", lookupImages, "Read each image's config from its registry");
  const auto lookupOption = [&](const char* name, const char* value, auto& target, const char* help) {
    app.add_option(name, target, help)->option_text(value)->allow_extra_args(false)->needs(lookup);
  };
  lookupOption("--registry", "HOST", registries, "A registry that may be contacted; repeatable");
  lookupOption("--docker-config", "FILE", dockerConfig, "Credentials, such as ~/.docker/config.json");
  lookupOption("--registry-ca", "FILE", registryCa, "A CA to trust beside the system's");
}

Result<config::Config> loadConfig(const std::string& path) {
  if (path.empty()) return config::Config{};
  return readFile(path).and_then(config::parseConfig).map_error([&](Error error) {
    error.file = path;
    return error;
  });
}

Result<Judge> Judge::create(const JudgeFlags& flags, const cli::Console& console) {
  Result<config::Config> config = loadConfig(flags.config);
  if (!config) return fail(config.error());
  Judge judge(console, *std::move(config));
  judge.mode_ = policy::parseMode(flags.mode).value_or(policy::Mode::Warn);
  judge.skipNonManifests_ = flags.skipNonManifests;
  if (!flags.lookupImages) return judge;
  const auto lookups = imageLookupsFor(flags, judge.config_.lookups.images).and_then(lookup::Lookups::create);
  if (!lookups) return fail(lookups.error());
  judge.lookups_ = *lookups;
  return judge;
}

input::Manifests Judge::load(const std::vector<std::string>& paths) const {
  return input::loadManifests(paths, {config_.customKinds, skipNonManifests_}, console_.in);
}

policy::Verdict Judge::judge(const Located& now, const Located* previous) {
  const auto gather = [&](const Located& version) {
    launch::Facts facts = version.input.factsFor(version.manifest);
    if (lookups_) lookUpImages(version.manifest.workload, facts);
    return facts;
  };
  const launch::Facts facts = gather(now);
  const launch::Facts previousFacts = previous != nullptr ? gather(*previous) : launch::Facts{};
  const bool admitted = now.manifest.isLive && now.manifest.workload.isPod();
  return policy::evaluate({.workload = now.manifest.workload,
                           .previous = previous != nullptr ? &previous->manifest.workload : nullptr,
                           .facts = facts,
                           .mode = mode_,
                           .stage = admitted ? policy::Stage::Admitted : policy::Stage::Planned,
                           .previousFacts = &previousFacts},
                          config_.policy);
}

void Judge::lookUpImages(const kube::Workload& workload, launch::Facts& facts) {
  if (console_.progress) console_.err << "looking up the images of " << printable(workload.name, 50) << std::flush;
  launch::Facts found = lookups_->gather(workload, nullptr);
  if (console_.progress) console_.err << "\r\033[K";
  // Without its image a JVM may go unseen, and then no finding would mention the failure.
  for (const std::string& failure : found.failedLookups) {
    if (reportedFailures_.insert(failure).second) console_.report({.cause = "lookup failed: " + failure});
  }
  facts.images = std::move(found.images);
  facts.failedLookups = std::move(found.failedLookups);
}

}  // namespace ergoguard::check
