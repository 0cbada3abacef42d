#include "webhook/serve.h"

#include <charconv>
#include <cmath>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/command.h"

namespace ergoguard::cli {
namespace {

void addAddressOption(CLI::App& app, const std::string& name, http::Address& address, const std::string& help) {
  const auto set = [name, &address](const std::string& text) {
    const Result<http::Address> parsed = http::parseAddress(text);
    if (!parsed) throw CLI::ValidationError(name, parsed.error().cause);
    address = *parsed;
  };
  app.add_option_function<std::string>(name, set, help)->type_name("HOST:PORT")->default_str(toString(address));
}

// An empty name, as an unset shell variable gives, must not turn a check off in silence.
CLI::Option* addFileOption(CLI::App& app, const std::string& name, std::string& path, const std::string& help) {
  const auto fault = [](const std::string& text) { return text.empty() ? "expected a file, found nothing" : ""; };
  return app.add_option(name, path, help)->type_name("FILE")->check(fault);
}

// "500ms", "5s", "2m", or a bare number of seconds.
void addDurationOption(CLI::App& app, const std::string& name, std::chrono::milliseconds& duration,
                       std::chrono::milliseconds least, const std::string& help) {
  const auto set = [name, least, &duration](const std::string& text) {
    const std::map<std::string, double> millisIn = {{"ms", 1}, {"s", 1000}, {"", 1000}, {"m", 60'000}};
    double count = -1;
    const auto unit = millisIn.find(std::from_chars(text.data(), text.data() + text.size(), count).ptr);
    const double millis = unit == millisIn.end() ? -1 : count * unit->second;
    if (std::isnan(millis) || millis < static_cast<double>(least.count()) || millis > 3'600'000) {
      throw CLI::ValidationError(name, fmt::format("expected a time from {}ms to 60m, such as 500ms or 5s, found {}",
                                                   least.count(), inQuotes(text)));
    }
    duration = std::chrono::milliseconds(std::llround(millis));
  };
  app.add_option_function<std::string>(name, set, help)
      ->type_name("TIME")
      ->default_str(fmt::format("{}s", duration.count() / 1000));
}

}  // namespace

Action serveCommand(CLI::App& app) {
  using namespace std::chrono_literals;
  auto options = std::make_shared<webhook::ServeOptions>(webhook::ServeOptions{
      .server = {.listen = {.port = 8443}, .healthListen = {.port = 8080}, .version = ERGOGUARD_VERSION},
      .reloadInterval = 1s,
      .shutdownDelay = 3s});
  webhook::ServerOptions& server = options->server;
  addAddressOption(app, "--listen", server.listen, "Where to take reviews, over HTTPS; port 0 picks a free one");
  addAddressOption(app, "--health-listen", server.healthListen, "Where to serve /healthz, /readyz and /metrics");
  addFileOption(app, "--tls-cert", server.certificateFile, "The serving certificate and its chain, as PEM")->required();
  addFileOption(app, "--tls-key", server.keyFile, "Its private key, as PEM")->required();
  addFileOption(app, "--client-ca", server.clientCaFile, "Admit only clients whose certificate this authority signed");
  addFileOption(app, "--config", server.configFile, "The configuration");
  addDurationOption(app, "--reload-interval", options->reloadInterval, 10ms, "How often to look for changed files");
  addDurationOption(app, "--shutdown-delay", options->shutdownDelay, 0ms,
                    "How long to go on answering after SIGTERM, with readiness off");
  app.footer("Reviews go to POST /validate/MODE and POST /mutate/MODE. The log is JSON lines on standard error.");
  return [options](const Console& console) {
    const Result<void> served = webhook::serve(*options, console.err);
    return served ? Passed : console.report(served.error());
  };
}

}  // namespace ergoguard::cli
