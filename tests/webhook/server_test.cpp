#include "webhook/server.h"

#include <filesystem>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/https_client.h"
#include "webhook/reviews.h"

namespace ergoguard::webhook::test {
namespace {

namespace fs = std::filesystem;
using http::test::Answer;
using http::test::Client;
using http::test::Identity;
using http::test::post;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSerialIsFine = "rules: {serial-fallback: off}";

class ServerTest : public testing::Test {
 protected:
  ServerTest() {
    std::string pattern = testing::TempDir() + "ergoguard-XXXXXX";
    folder = mkdtemp(pattern.data());
    mount(first, first, "");
    options = {{"127.0.0.1"}, {"127.0.0.1"}, path("tls.crt"), path("tls.key"), "", path("config.yaml"), "1.2.3"};
    options.limits.step = std::chrono::seconds(60);
  }

  ~ServerTest() override {
    server.reset();
    fs::remove_all(folder);
  }

  std::string path(const std::string& name) const { return folder / "data" / name; }

  // As the kubelet does it: a new folder, and a swap of the link to it.
  void mount(const Identity& certified, const Identity& keyed, const std::string& config) {
    const fs::path version = folder / std::to_string(++versions);
    fs::create_directory(version);
    std::ofstream(version / "tls.crt") << certified.certificatePem() << intermediate.certificatePem();
    std::ofstream(version / "tls.key") << keyed.keyPem();
    std::ofstream(version / "config.yaml") << config;
    fs::create_directory_symlink(version, folder / "next");
    fs::rename(folder / "next", folder / "data");
  }

  void start() { server = Server::start(options, log).value(); }

  std::unique_ptr<Client> connect() const {
    auto client = std::make_unique<Client>(server->port());
    EXPECT_TRUE(client->secure(root));
    return client;
  }

  json send(const std::string& at, const json& review) const {
    return json::parse(connect()->ask(post(at, review.dump())).body).at("response");
  }

  Answer probe(const std::string& at) const {
    return Client(server->healthPort()).ask("GET " + at + " HTTP/1.1\r\n\r\n");
  }

  // The samples of a metric that are not zero, less its name.
  std::vector<std::string> samples(const std::string& name) const {
    std::vector<std::string> found;
    const std::string text = probe("/metrics").body;
    for (const std::string_view line : split(text, "\n")) {
      if (line.starts_with(name) && !line.ends_with(" 0")) found.emplace_back(line.substr(name.size()));
    }
    std::ranges::sort(found);
    return found;
  }

  // Stops the server, and gives its lines with this message, less their time.
  std::vector<json> logged(const std::string& message) {
    server.reset();
    std::vector<json> lines;
    const std::string text = log.str();
    for (const std::string_view raw : split(text, "\n")) {
      json line = json::parse(raw);
      EXPECT_THAT(line.at("time").get<std::string>(), testing::MatchesRegex("2[-0-9]{9}T[:.0-9]{12}Z"));
      line.erase("time");
      if (line.at("message") == message) lines.push_back(line);
    }
    return lines;
  }

  const Identity root{"root"};
  const Identity intermediate{"intermediate", &root};
  const Identity first{"first", &intermediate};
  const Identity second{"second", &intermediate, 4'100'000'000};
  const json smallPod = reviewOf(podOf({javaContainer("1", "1Gi")}));
  fs::path folder;
  int versions = 0;
  ServerOptions options;
  std::ostringstream log;
  std::unique_ptr<Server> server;
};

TEST_F(ServerTest, LogsThePortsThatItBound) {
  start();
  const json expected = {{"level", "info"},
                         {"message", "listening"},
                         {"listen", fmt::format("127.0.0.1:{}", server->port())},
                         {"healthListen", fmt::format("127.0.0.1:{}", server->healthPort())},
                         {"certificateExpiry", "2096-10-02T07:06:40Z"},
                         {"version", "1.2.3"}};
  EXPECT_THAT(logged("listening"), ElementsAre(expected));
}

TEST_F(ServerTest, DoesNotStartOnAFileThatItCannotUse) {
  const auto failure = [&] { return describe(Server::start(options, log).error()); };
  mount(first, second, "");
  EXPECT_EQ(failure(), path("tls.key") + ": is not the key of the first certificate in " + path("tls.crt"));
  mount(first, first, "\nrulse: {}");
  EXPECT_EQ(failure(), path("config.yaml") + R"(:2: rulse: unknown key "rulse"; did you mean rules?)");
  options.configFile = "";
  options.clientCaFile = path("ca.crt");
  EXPECT_EQ(failure(), path("ca.crt") + ": No such file or directory");
}

TEST_F(ServerTest, LogsOneLineForEachDecisionThatSaysSomething) {
  start();
  json pod = podOf({javaContainer("8", "4Gi", "a\"\n")});
  pod["spec"]["containers"][0]["env"][0] = {{"name", "JAVA_TOOL_OPTIONS"}, {"value", "-Xmx5000m -Dkey=hunter2"}};
  send("/validate/enforce", reviewOf(pod));
  send("/validate/enforce", reviewOf(pod, pod));
  EXPECT_THAT(logged("review"), ElementsAre(json::parse(R"({
      "level": "info", "message": "review", "webhook": "validate", "mode": "enforce", "result": "denied", "uid": "u-1",
      "operation": "CREATE", "kind": "Pod", "namespace": "shop", "name": "orders", "user": "deployer",
      "findings": "a\" : heap-exceeds-limit=error", "predictions": "a\" : gc=G1 heap=5000Mi workers=8"})")));
}

TEST_F(ServerTest, CountsWhatItDoes) {
  start();
  json optedOut = smallPod;
  optedOut["request"]["object"]["metadata"]["annotations"]["ergoguard.io/inject"] = "false";
  for (const char* at : {"/validate", "/validate/enforce", "/validate/off", "/mutate"}) send(at, smallPod);
  send("/mutate/inject-safe", optedOut);
  send("/validate", reviewOf(nullptr));
  const auto refused = connect();
  EXPECT_EQ(refused->ask(post("/validate", "")).line(), "400 the body is empty\n");
  EXPECT_EQ(refused->receive().status, 0);
  EXPECT_THAT(samples("ergoguard_reviews_total"),
              ElementsAre(R"({mode="enforce",result="denied",webhook="validate"} 1)",
                          R"({mode="inject",result="patched",webhook="mutate"} 1)",
                          R"({mode="inject-safe",result="warned",webhook="mutate"} 1)",
                          R"({mode="off",result="allowed",webhook="validate"} 1)",
                          R"({mode="warn",result="error",webhook="validate"} 1)",
                          R"({mode="warn",result="warned",webhook="validate"} 1)"));
  EXPECT_THAT(samples("ergoguard_review_duration_seconds_count"), ElementsAre(" 6"));
  EXPECT_THAT(samples("ergoguard_findings_total"), ElementsAre(R"({rule="default-heap",severity="info"} 2)",
                                                               R"({rule="serial-fallback",severity="error"} 2)"));
  EXPECT_THAT(samples("ergoguard_injections_total"), ElementsAre(R"({flag="collector"} 1)", R"({flag="heap"} 1)"));
  EXPECT_THAT(samples("ergoguard_injection_skips_total"), ElementsAre(R"({reason="opted-out"} 1)"));
  EXPECT_THAT(samples("ergoguard_bad_requests_total"), ElementsAre(R"({reason="json"} 1)"));
  EXPECT_THAT(samples("ergoguard_build_info"), ElementsAre(R"({version="1.2.3"} 1)"));
}

TEST_F(ServerTest, TakesUpSwappedFilesAndKeepsTheOldOnesOverBad) {
  start();
  const auto earlier = connect();
  const auto expectInUse = [&](const std::string& name, bool serialIsFine, double expiry) {
    server->reload();
    server->reload();
    EXPECT_EQ(connect()->serverName(), name);
    EXPECT_EQ(send("/validate/enforce", smallPod)["allowed"], serialIsFine);
    EXPECT_EQ(std::stod(samples("ergoguard_certificate_expiry_timestamp_seconds").at(0)), expiry);
  };
  expectInUse("first", false, 4e9);
  mount(second, second, kSerialIsFine);
  expectInUse("second", true, 4.1e9);
  mount(first, second, "rules: 7");
  expectInUse("second", true, 4.1e9);
  EXPECT_THAT(samples("ergoguard_last_reload_successful"), testing::IsEmpty());
  fs::remove(folder / "data");
  expectInUse("second", true, 4.1e9);
  mount(first, first, "version: 1");
  expectInUse("first", false, 4e9);

  EXPECT_EQ(earlier->ask(post("/validate", smallPod.dump())).status, 200);
  EXPECT_THAT(samples("ergoguard_last_reload_successful"), testing::SizeIs(2));
  EXPECT_THAT(samples("ergoguard_reloads_total"),
              ElementsAre(R"({result="failed",what="certificate"} 2)", R"({result="failed",what="config"} 2)",
                          R"({result="ok",what="certificate"} 2)", R"({result="ok",what="config"} 2)"));
  std::vector<std::string> errors;
  for (const json& line : logged("reload failed; the old one stays")) errors.push_back(line.at("error"));
  EXPECT_THAT(errors, ElementsAre(path("tls.key") + ": is not the key of the first certificate in " + path("tls.crt"),
                                  path("config.yaml") + ":1: rules: expected a map, found a single value",
                                  path("tls.crt") + ": No such file or directory",
                                  path("config.yaml") + ": No such file or directory"));
}

TEST_F(ServerTest, AConfigThatTurnsEmptyIsRefused) {
  mount(first, first, kSerialIsFine);
  start();
  for (const char* nothing : {"", " \n", "# rules:\n", "---\n"}) {
    mount(first, first, nothing);
    server->reload();
    EXPECT_EQ(send("/validate/enforce", smallPod)["allowed"], true) << nothing;
  }
  const std::vector<json> lines = logged("reload failed; the old one stays");
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[0]["error"], path("config.yaml") + ": is empty; for the defaults, write version: 1");
}

TEST_F(ServerTest, LosesNoReviewAcrossReloadsAndAnswersProbesMeanwhile) {
  start();
  const auto client = [&](const std::string& uid) {
    json review = smallPod;
    review["request"]["uid"] = uid;
    for (int connection = 0; connection < 2; ++connection) {
      const auto connected = connect();
      for (const char* at : {"/mutate", "/validate/inject", "/validate/enforce"}) {
        EXPECT_THAT(connected->ask(post(at, review.dump())).body, HasSubstr(R"("uid":")" + uid + '"'));
      }
    }
  };
  std::vector<std::future<void>> clients(24);
  for (std::size_t id = 0; id < clients.size(); ++id)
    clients[id] = std::async(std::launch::async, client, std::to_string(id));
  for (std::future<void>& running : clients) {
    const bool odd = versions % 2 == 1;
    mount(odd ? second : first, odd ? second : first, odd ? kSerialIsFine : "version: 1");
    server->reload();
    EXPECT_EQ(probe("/readyz").status, 200);
    EXPECT_EQ(probe("/metrics").status, 200);
    running.get();
  }
  EXPECT_THAT(samples("ergoguard_review_duration_seconds_count"), ElementsAre(" 144"));
}

TEST_F(ServerTest, ProbesAnswerWhileEveryReviewConnectionIsTaken) {
  options.limits.connections = 1;
  start();
  const auto stalled = connect();
  stalled->send("POST /validate HTTP/1.1\r\n");
  const Client waiting(server->port());
  EXPECT_EQ(probe("/healthz").line(), "200 ok\n");
}

TEST_F(ServerTest, WindingDownTurnsReadinessOffAndSendsClientsElsewhere) {
  start();
  EXPECT_EQ(probe("/readyz").line(), "200 ok\n");
  server->windDown();
  EXPECT_EQ(probe("/readyz").line(), "503 shutting down\n");
  EXPECT_EQ(probe("/healthz").line(), "200 ok\n");
  const Answer answer = connect()->ask(post("/validate", smallPod.dump()));
  EXPECT_EQ(answer.status, 200);
  EXPECT_THAT(answer.head, HasSubstr("Connection: close"));
}

}  // namespace
}  // namespace ergoguard::webhook::test
