#include "cli/judge_flags.h"

#include <chrono>
#include <ostream>

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/text.h"
#include "config/config.h"
#include "http/server_address.h"

namespace ergoguard::cli {
namespace {

Result<config::Config> loadConfig(const std::string& path) {
  if (path.empty()) return config::Config{};
  return readFile(path).and_then(config::parseConfig).map_error([&](Error error) {
    error.file = path;
    return error;
  });
}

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

void showLookup(const kube::Workload* workload, std::ostream& terminal) {
  terminal << (workload != nullptr ? "looking up the images of " + printable(workload->name, 50) : "\r\033[K")
           << std::flush;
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

Result<Judging> setUpJudging(const JudgeFlags& flags, const Console& console) {
  Result<config::Config> config = loadConfig(flags.config);
  if (!config) return fail(config.error());
  check::Judge::Options options{.policy = std::move(config->policy),
                                .mode = policy::parseMode(flags.mode).value_or(policy::Mode::Warn)};
  if (flags.lookupImages) {
    const auto lookups = imageLookupsFor(flags, config->lookups.images).and_then(lookup::Lookups::create);
    if (!lookups) return fail(lookups.error());
    options.lookups = *lookups;
  }
  if (console.progress) options.onLookup = [&console](const kube::Workload* of) { showLookup(of, console.err); };
  return Judging{{std::move(config->customKinds), flags.skipNonManifests}, check::Judge(std::move(options))};
}

}  // namespace ergoguard::cli
