#include "lookup/oci.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"

namespace ergoguard::lookup {
namespace {

// How well an entry of an index suits the platform; 0 is not at all.
int fitOf(const Json& entry, std::string_view wanted) {
  const Json platform = entry["platform"];
  if (!platform) return 1;
  const std::string base = platform["os"].text() + "/" + platform["architecture"].text();
  const std::string variant = platform["variant"].text();
  if (wanted == (variant.empty() ? base : base + "/" + variant)) return 3;
  return wanted == base || (variant.empty() && wanted.starts_with(base + "/")) ? 2 : 0;
}

Result<Link> pickFromIndex(const std::vector<Json>& entries, std::string_view platform) {
  const auto fit = [&](const Json& entry) { return fitOf(entry, platform); };
  const auto best = std::ranges::max_element(entries, {}, fit);
  if (best == entries.end() || fit(*best) == 0) return fail("it has no build for {}", printable(platform, 40));
  return Link{.digest = (*best)["digest"].text()};
}

Result<Link> linkOf(const Json& manifest, std::string_view platform) {
  if (manifest["schemaVersion"].integer() != 2) return fail("its manifest is not of schema version 2");
  if (const Json entries = manifest["manifests"]) return pickFromIndex(entries.items(), platform);
  const std::string type = manifest["config"]["mediaType"].text();
  // Early Docker releases pushed their configs as plain bytes.
  if (type != "application/vnd.oci.image.config.v1+json" && type != "application/vnd.docker.container.image.v1+json" &&
      type != "application/octet-stream") {
    return fail("it is no container image");
  }
  Link link{.isConfig = true, .digest = manifest["config"]["digest"].text()};
  for (const Json& layer : manifest["layers"].items())
    link.layers.emplace_back(layer["digest"].text(), layer["size"].integer().value_or(0));
  return link;
}

image::ImageConfig configOf(const Json& document) {
  const Json section = document["config"];
  image::ImageConfig config{.entrypoint = section["Entrypoint"].texts(),
                            .cmd = section["Cmd"].texts(),
                            .workingDir = section["WorkingDir"].text()};
  for (const std::string& variable : section["Env"].texts()) {
    const std::size_t equals = variable.find('=');
    if (equals != std::string::npos) config.env[variable.substr(0, equals)] = variable.substr(equals + 1);
  }
  for (const auto& [name, value] : section["Labels"].fields()) config.labels[std::string(name)] = value.text();
  return config;
}

}  // namespace

bool isDigest(std::string_view text) {
  const std::string model = digestOf("", text);
  const std::size_t hex = model.find(':') + 1;
  return text.size() == model.size() && text.starts_with(model.substr(0, hex)) &&
         text.find_first_not_of("0123456789abcdef", hex) == std::string_view::npos;
}

Result<Link> readManifest(std::string_view text, std::string_view platform) {
  JsonReader reader;
  const auto link =
      reader.parse(text).and_then([&](const Json& root) { return reader.finish(linkOf(root, platform)); });
  if (!link || (*link && !isDigest((*link)->digest))) return fail("its manifest is malformed");
  return *link;
}

Result<image::ImageConfig> readImageConfig(std::string_view text) {
  JsonReader reader;
  auto config = reader.parse(text).and_then([&](const Json& root) { return reader.finish(configOf(root)); });
  if (!config) return fail("its config is malformed");
  return config;
}

}  // namespace ergoguard::lookup
