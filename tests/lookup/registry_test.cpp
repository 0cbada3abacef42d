#include <thread>

#include <gmock/gmock.h>

#include "base/text.h"
#include "base/units.h"
#include "http/client/client.h"
#include "lookup/mock_server.h"
#include "lookup/oci.h"

namespace ergoguard::lookup {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr const char* kAlice = "Basic YWxpY2U6czNjcmV0";  // alice:s3cret
const std::string kManifests = "/v2/shop/orders/manifests/";
const std::string kBlobs = "/v2/shop/orders/blobs/";

std::string configWith(const std::string& command) { return R"({"config": {"Cmd": [")" + command + R"("]}})"; }

std::string manifestOf(const std::string& config) {
  return R"({"schemaVersion": 2, "config": {"mediaType": "application/vnd.oci.image.config.v1+json", "digest": ")" +
         digestOf(config) + R"("}})";
}

// A registry over TLS with the repository shop/orders.
class RegistryTest : public testing::Test {
 protected:
  RegistryTest() {
    settings.timeout = kAmpleTime;
    settings.images = {.enabled = true, .registries = {registry.authority()}};
    settings.images.caFile = files.write("ca.crt", certificate.pem);
    push("1", configWith("java"));
  }

  static std::string putManifest(MockServer& server, const std::string& tag, const std::string& manifest) {
    const Reply reply{.body = manifest, .headers = {{"Docker-Content-Digest", digestOf(manifest)}}};
    server.on(kManifests + tag, reply);
    server.on(kManifests + digestOf(manifest), reply);
    return digestOf(manifest);
  }

  std::string push(const std::string& tag, const std::string& config, MockServer* other = nullptr) {
    MockServer& server = other != nullptr ? *other : registry;
    server.on(kBlobs + digestOf(config), {.body = config});
    return putManifest(server, tag, manifestOf(config));
  }

  void logIn(const std::string& password) {
    settings.images.dockerConfig =
        files.write("config.json", fmt::format(R"({{"auths": {{"{}": {{"username": "alice", "password": "{}"}}}}}})",
                                               registry.authority(), password));
  }

  launch::Facts gather(const std::string& image, const kube::StringMap& nodeSelector = {}) {
    if (!lookups) lookups = Lookups::createWithClock(settings, clock.reader()).value();
    return lookups->gather({.kind = "Pod", .pod = {.nodeSelector = nodeSelector, .containers = {{.image = image}}}},
                           nullptr);
  }

  // The image's command, or why there is none.
  std::string look(const std::string& suffix = ":1", const kube::StringMap& nodeSelector = {}) {
    const std::string image =
        http::parseServerAddress(settings.images.registries.at(0))->authority + "/shop/orders" + suffix;
    const launch::Facts facts = gather(image, nodeSelector);
    if (facts.images.contains(image)) return join(facts.images.at(image)->cmd, " ");
    const std::string& clause = facts.failedLookups.at(0);
    return clause.substr(clause.find(": ") + 2);
  }

  std::string lookAgain() {
    clock.advance(30s);
    return look();
  }

  const std::string blobPath = kBlobs + digestOf(configWith("java"));
  const Certificate certificate;
  const TemporaryFiles files;
  MockServer registry{&certificate};
  ManualClock clock;
  Settings settings;
  std::shared_ptr<Lookups> lookups;
};

TEST_F(RegistryTest, ReadsAnImagesConfigByThePodsSpelling) {
  push("latest", R"({"config": {"Entrypoint": ["java"], "Cmd": ["-jar", "a.jar"], "Labels": {"a": "b"},
                                "Env": ["A=1", "JAVA_TOOL_OPTIONS=-Dx=y", "EMPTY=", "BARE", "A=2"]}})");
  const std::string image = registry.authority() + "/shop/orders";
  const launch::Facts facts = gather(image);
  ASSERT_THAT(facts.failedLookups, IsEmpty());
  const image::ImageConfig& config = *facts.images.at(image);
  EXPECT_THAT(config.entrypoint, ElementsAre("java"));
  EXPECT_THAT(config.cmd, ElementsAre("-jar", "a.jar"));
  EXPECT_THAT(config.env, ElementsAre(Pair("A", "2"), Pair("EMPTY", ""), Pair("JAVA_TOOL_OPTIONS", "-Dx=y")));
  EXPECT_THAT(config.labels, ElementsAre(Pair("a", "b")));
  EXPECT_EQ(gather(image + ":latest").images.size(), 1);
  EXPECT_EQ(registry.takeRequests().size(), 2);
}

TEST_F(RegistryTest, ContactsOnlyListedRegistries) {
  MockServer unlisted(&certificate);
  push("1", configWith("java"), &unlisted);
  for (const std::string& image : {unlisted.authority() + "/shop/orders:1", registry.authority() + "/shop/../x:1",
                                   registry.authority() + "/shop/orders:1?x",
                                   registry.authority() + "@" + unlisted.authority() + "/a", std::string()}) {
    const launch::Facts facts = gather(image);
    EXPECT_THAT(facts.images, IsEmpty()) << image;
    EXPECT_THAT(facts.failedLookups, IsEmpty()) << image;
    EXPECT_THAT(facts.lateImages, IsEmpty()) << image;
  }
  EXPECT_THAT(unlisted.takeRequests(), IsEmpty());
  EXPECT_THAT(registry.takeRequests(), IsEmpty());
}

TEST_F(RegistryTest, PicksThePodsPlatformFromAnIndex) {
  const auto entry = [&](const std::string& architecture) {
    return fmt::format(R"({{"digest": "{}", "platform": {{"os": "linux", "architecture": "{}"}}}})",
                       push(architecture, configWith(architecture)), architecture);
  };
  const std::string index = putManifest(registry, "1",
                                        fmt::format(R"({{"schemaVersion": 2, "manifests": [{}, {}, {}]}})",
                                                    entry("s390x"), entry("amd64"), entry("arm64")));
  putManifest(registry, "nested", R"({"schemaVersion": 2, "manifests": [{"digest": ")" + index + R"("}]})");
  EXPECT_EQ(look(), "amd64");
  EXPECT_EQ(look(":nested"), "amd64");
  EXPECT_EQ(look(":1", {{"kubernetes.io/arch", "arm64"}}), "arm64");
  EXPECT_EQ(look(":1", {{"beta.kubernetes.io/arch", "s390x"}}), "s390x");
  EXPECT_EQ(look(":1", {{"kubernetes.io/os", "windows"}}), "it has no build for windows/amd64");
  settings.images.platform = "linux/arm64/v8";
  lookups.reset();
  EXPECT_EQ(look(), "arm64");
  EXPECT_EQ(look(":1", {{"kubernetes.io/arch", "amd64"}}), "amd64");
}

TEST_F(RegistryTest, VerifiesEveryDigest) {
  const std::string mismatch = "the content does not match its digest";
  const std::string other = manifestOf(configWith("other"));
  const std::string pinned = push("2", configWith("pinned"));
  registry.on(kManifests + pinned, {.body = other, .headers = {{"Docker-Content-Digest", digestOf(other)}}});
  EXPECT_EQ(look(":2@" + pinned), mismatch);
  putManifest(registry, "index", R"({"schemaVersion": 2, "manifests": [{"digest": ")" + pinned + R"("}]})");
  EXPECT_EQ(look(":index"), mismatch);
  registry.on(kManifests + "3", {.body = other, .headers = {{"Docker-Content-Digest", pinned}}});
  EXPECT_EQ(look(":3"), mismatch);
  registry.on(blobPath, {.body = configWith("other")});
  EXPECT_EQ(look(), mismatch);

  const std::string manifest = manifestOf(configWith("pinned"));
  registry.on(kManifests + digestOf(manifest, "sha512:"), {.body = manifest});
  EXPECT_EQ(look("@" + digestOf(manifest, "sha512:")), "pinned");
}

TEST_F(RegistryTest, RechecksATagWithoutPullingItAndADigestNotAtAll) {
  const std::string digest = push("1", configWith("java"));
  EXPECT_EQ(look(), "java");
  EXPECT_EQ(look("@" + digest), "java");
  registry.takeRequests();
  clock.advance(24h);
  EXPECT_EQ(look(), "java");
  EXPECT_EQ(look("@" + digest), "java");
  EXPECT_THAT(registry.takeRequests(), ElementsAre("HEAD " + kManifests + "1"));

  push("1", configWith("new"));
  EXPECT_EQ(look(), "java");
  EXPECT_EQ(lookAgain(), "new");
  registry.handle(kManifests + "1", [](const Received& request) {
    return request.line.starts_with("HEAD") ? Reply{.status = 405} : Reply{.body = manifestOf(configWith("java"))};
  });
  EXPECT_EQ(lookAgain(), "java");
}

TEST_F(RegistryTest, UsesTheLastGoodAnswerUnlessTheTagIsKnownToHaveMoved) {
  EXPECT_EQ(look(), "java");
  registry.on(kManifests + "1", {.status = 429});
  EXPECT_EQ(lookAgain(), "java");
  putManifest(registry, "1", manifestOf(configWith("a blob that is missing")));
  EXPECT_EQ(lookAgain(), "404 Not Found");
}

TEST_F(RegistryTest, NamesTheCauseOfAFailure) {
  const std::vector<std::pair<Reply, std::string>> cases = {
      {{.status = 401}, "401 Unauthorized"},
      {{.status = 404}, "404 Not Found"},
      {{.status = 429, .body = "the server's own words"}, "429 Too Many Requests"},
      {{.status = 599}, "status 599"},
      {{.body = "<html>"}, "its manifest is malformed"},
      {{.body = std::string(4 * kMi + 1, ' ')}, "the answer is larger than 4Mi"},
      {{.status = 307}, "a redirect has no usable URL"},
      {{.status = 307, .headers = {{"Location", "1"}}}, "more than 5 redirects"},
      {{.status = 307, .headers = {{"Location", "http://" + registry.authority()}}},
       "a redirect leads from HTTPS to HTTP"},
  };
  const std::string image = registry.authority() + "/shop/orders:1";
  for (const auto& [reply, cause] : cases) {
    registry.on(kManifests + "1", reply);
    clock.advance(10s);
    EXPECT_THAT(gather(image).failedLookups, ElementsAre(fmt::format("image {}: {}", image, cause)));
    EXPECT_THAT(gather(image).lateImages, ElementsAre(image));
  }
  EXPECT_THAT(gather(image + "@sha256:" + std::string(64, 'a')).failedLookups,
              ElementsAre("image " + image + "@sha256:aaaaaaaaaaaa...: 404 Not Found"));
}

TEST_F(RegistryTest, LogsInOnlyWhenAskedAndTakesUpARotatedPassword) {
  logIn("expired");
  registry.require(kAlice);
  EXPECT_EQ(look(), "401 Unauthorized");
  registry.takeRequests();
  logIn("s3cret");
  EXPECT_EQ(lookAgain(), "java");
  EXPECT_THAT(registry.takeRequests(), ElementsAre("GET " + kManifests + "1", "GET " + kManifests + "1 as " + kAlice,
                                                   "GET " + blobPath + " as " + kAlice));
  files.write("config.json", "{\"auths\": {");
  push("1", configWith("new"));
  EXPECT_EQ(lookAgain(), "new");
}

TEST_F(RegistryTest, TradesTheLoginForABearerToken) {
  MockServer tokens(&certificate);
  registry.require("Bearer t0ken", "Bearer realm=\"" + tokens.url() + "/token\",service=\"the registry\"");
  const std::string request = "GET /token?service=the%20registry&scope=repository%3Ashop%2Forders%3Apull";
  tokens.on("/token", {.body = R"({"token": "t0ken"})"});
  EXPECT_EQ(look(), "java");
  EXPECT_THAT(tokens.takeRequests(), ElementsAre(request));

  logIn("s3cret");
  lookups.reset();
  tokens.on("/token", {.body = R"({"access_token": "t0ken"})"});
  EXPECT_EQ(look(), "java");
  EXPECT_THAT(tokens.takeRequests(), ElementsAre(request + " as " + kAlice));
  EXPECT_THAT(registry.takeRequests(), testing::Each(testing::Not(testing::HasSubstr("Basic"))));

  registry.require("Bearer t0ken", "Bearer realm=\"" + tokens.url() + "/token?v=2\",scope=\"mapped\"");
  EXPECT_EQ(lookAgain(), "java");
  EXPECT_THAT(tokens.takeRequests(), ElementsAre(std::string("GET /token?v=2&scope=mapped as ") + kAlice));
}

TEST_F(RegistryTest, NamesAFaultOfTheTokenServiceWithoutItsWords) {
  MockServer tokens(&certificate);
  logIn("s3cret");
  registry.require("Bearer t0ken", "Bearer realm=\"" + tokens.url() + "/token\"");
  const std::vector<std::pair<Reply, std::string>> cases = {
      {{.status = 401, .body = "s3cret is wrong"}, "token service: 401 Unauthorized"},
      {{.body = R"({"token": "s3cret\r\nX: y"})"}, "token service: the answer holds no token"},
      {{.body = "[]"}, "token service: the answer holds no token"},
      {{.body = R"({"token": "insufficient"})"}, "401 Unauthorized"},
  };
  for (const auto& [reply, cause] : cases) {
    tokens.on("/token", reply);
    EXPECT_EQ(lookAgain(), cause);
  }
  MockServer plain;
  registry.require("Bearer t0ken", "Bearer realm=\"" + plain.url() + "\"");
  EXPECT_EQ(lookAgain(), "the token service leads from HTTPS to HTTP");
  EXPECT_THAT(plain.takeRequests(), IsEmpty());
}

TEST_F(RegistryTest, ARedirectCarriesNoCredentialsToAnotherHostAndKeepsItsSignature) {
  MockServer storage(&certificate);
  const std::string signedTarget = "/blob?Credential=a%2Fb%3Bc%20d&Signature=x~y=";
  storage.on("/blob", {.body = configWith("java")});
  logIn("s3cret");
  registry.require(kAlice);
  registry.on(blobPath, {.status = 307, .headers = {{"Location", "/moved"}}});
  registry.on("/moved", {.status = 302, .headers = {{"Location", storage.url() + signedTarget}}});
  EXPECT_EQ(look(), "java");
  EXPECT_THAT(storage.takeRequests(), ElementsAre("GET " + signedTarget));
}

TEST_F(RegistryTest, AnotherHostCannotAskForTheLogin) {
  MockServer other(&certificate);
  other.require("Bearer t0ken", "Bearer realm=\"" + other.url() + "/token\"");
  logIn("s3cret");
  registry.on(kManifests + "1", {.status = 307, .headers = {{"Location", other.url() + "/manifest"}}});
  EXPECT_EQ(look(), "401 Unauthorized");
  EXPECT_THAT(other.takeRequests(), ElementsAre("GET /manifest"));
}

TEST_F(RegistryTest, VerifiesTheCertificateAndTakesUpARotatedCa) {
  files.write("ca.crt", Certificate().pem);
  EXPECT_EQ(look(), "the server's certificate is not trusted");
  EXPECT_THAT(registry.takeRequests(), IsEmpty());
  files.write("ca.crt", Certificate().pem + replaceAll(certificate.pem, "\n", "\r\n"));
  EXPECT_EQ(lookAgain(), "java");

  const Certificate misnamed("127.0.0.2");
  const MockServer other(&misnamed);
  settings.images = {
      .enabled = true, .registries = {other.authority()}, .caFile = files.write("other.crt", misnamed.pem)};
  lookups.reset();
  EXPECT_EQ(look(), "the server's certificate is for another name");
}

TEST_F(RegistryTest, SpeaksPlainHttpWhereTold) {
  MockServer plain;
  push("1", configWith("plain"), &plain);
  settings.images.registries = {plain.url()};
  EXPECT_EQ(look(), "plain");
}

TEST_F(RegistryTest, FailsOnAStoppedRegistry) {
  const DeadPort stopped(DeadPort::Kind::Refusing);
  settings.images.registries = {stopped.authority()};
  EXPECT_EQ(look(), "cannot connect");
}

TEST_F(RegistryTest, BreaksOffAHangingFetchAtShutdown) {
  settings.timeout = 10ms;
  for (const char* scheme : {"https://", "http://"}) {
    const DeadPort silent(DeadPort::Kind::Silent);
    settings.images.registries = {scheme + silent.authority()};
    EXPECT_EQ(look(), "timed out");
    ASSERT_TRUE(silent.awaitConnection());
    const auto start = std::chrono::steady_clock::now();
    lookups.reset();
    EXPECT_LT(std::chrono::steady_clock::now() - start, 7s) << "left alone, a fetch gives up after 10 s";
  }
}

TEST(Http, GivesUpOnAServerThatKeepsDripping) {
  for (const char* start : {"HTTP/1.1 200 OK\r\nHeader: ", "HTTP/1.1 200 OK\r\n\r\n"}) {
    const DeadPort slow(DeadPort::Kind::Silent);
    const std::jthread server([&] { slow.drip(start); });
    const auto begun = std::chrono::steady_clock::now();
    const auto response =
        http::send({.url = {http::originOf({"http", slow.authority()}), "/"}}, nullptr, {begun + 200ms});
    EXPECT_EQ(response ? "an answer" : response.error().cause, "timed out");
    EXPECT_LT(std::chrono::steady_clock::now() - begun, 7s);
  }
}

TEST_F(RegistryTest, RefusesFilesThatItCannotUse) {
  const auto errorWith = [&](std::string ImageSettings::*field, const std::string& text) {
    Settings changed = settings;
    const std::string path = changed.images.*field = files.write("file", text);
    const auto created = Lookups::create(changed);
    return created ? "no error" : replaceAll(describe(created.error()), path, "FILE");
  };
  EXPECT_EQ(errorWith(&ImageSettings::caFile, certificate.key), "FILE: holds no PEM certificate");
  EXPECT_EQ(errorWith(&ImageSettings::caFile, certificate.pem + certificate.pem.substr(0, 99)),
            "FILE: certificate 2 is damaged");
  EXPECT_EQ(errorWith(&ImageSettings::caFile, "\xEF\xBB\xBF" + certificate.pem), "no error");
  EXPECT_EQ(errorWith(&ImageSettings::dockerConfig, ""), "FILE: not a Docker config: it has no \"auths\"");
  settings.images.dockerConfig = settings.images.caFile + ".missing";
  EXPECT_EQ(describe(Lookups::create(settings).error()), settings.images.dockerConfig + ": No such file or directory");
  settings.images.enabled = false;
  EXPECT_THAT(gather(registry.authority() + "/shop/orders:1").images, IsEmpty());
  EXPECT_THAT(registry.takeRequests(), IsEmpty());
}

}  // namespace
}  // namespace ergoguard::lookup
