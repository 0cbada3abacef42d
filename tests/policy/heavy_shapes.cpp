#include "policy/heavy_shapes.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/text.h"
#include "base/units.h"

namespace ergoguard::test {
namespace {

using kube::Container;
using std::size_t;

// Each # becomes the number of the repeat.
std::string repeated(std::string_view piece, size_t bytes) {
  std::string text;
  for (size_t count = 0; text.size() < bytes; ++count) text += replaceAll(piece, "#", std::to_string(count));
  return text;
}

std::vector<std::string> repeatedWords(std::string_view word, size_t bytes) {
  std::vector<std::string> words(bytes / (word.size() + 6));
  for (size_t index = 0; index < words.size(); ++index) words[index] = replaceAll(word, "#", std::to_string(index));
  return words;
}

void runScript(Container& container, const std::string& script) {
  container.command = {"sh", "-c", script + "\nexec java $JAVA_OPTS -jar app.jar"};
}

void passOptions(Container& container, const std::vector<std::string>& options) {
  container.command = {"java"};
  container.args.insert(container.args.begin(), options.begin(), options.end());
}

// Containers of one shape share the ConfigMap, so that it counts once as input.
std::string share(HeavyPod& pod, std::string name, kube::StringMap data) {
  pod.facts.configMaps.emplace(name, std::make_shared<const kube::StringMap>(std::move(data)));
  return name;
}

void mountFile(HeavyPod& pod, Container& container, const std::string& name, const std::string& content) {
  if (!pod.facts.configMaps.contains(name))
    pod.workload.pod.volumes.push_back({name, share(pod, name, {{"f", content}})});
  container.mounts.push_back({name, "/" + name});
}

void configureImage(HeavyPod& pod, Container& container, const std::string& name, image::ImageConfig config) {
  container.image = name;
  container.command.clear();
  pod.facts.images.emplace(name, std::make_shared<const image::ImageConfig>(std::move(config)));
}

template <size_t Index>
void scriptOf(HeavyPod& /*pod*/, Container& container, size_t bytes) {
  constexpr std::string_view kPieces[] = {"a ",
                                          "a;",
                                          "a|",
                                          "$A",
                                          "A#=1;",
                                          "A=$A$A.;",
                                          "java -Xmx#m;",
                                          "if a;then java;fi;",
                                          "$(a)",
                                          "(A=1);",
                                          "${A:-b}",
                                          "eval 'a b';",
                                          "f#(){ a;};",
                                          "sh -c a;",
                                          "'a'\"b\"",
                                          "JAVA_OPTS=\"$JAVA_OPTS -Da#\";",
                                          "for a in 1 2 3 4 5 6 7 8;do java $a;done;",
                                          "set -- \"$@\" \"$@\" a;",
                                          "case $A in a)java -Xmx1g;;esac;"};
  runScript(container, repeated(kPieces[Index], bytes));
}

template <size_t Index>
void variableOf(HeavyPod& /*pod*/, Container& container, size_t bytes) {
  constexpr std::string_view kPieces[] = {"-Da ", "-Xmx#m ", "x", "$(A)", "-XX:+UseG1GC ", "$", "'-Da' "};
  container.env.push_back({"JAVA_TOOL_OPTIONS", "-Dx=" + repeated(kPieces[Index], bytes)});
}

constexpr HeavyShape kShapes[] = {
    {"words", scriptOf<0>},
    {"commands", scriptOf<1>},
    {"a pipeline", scriptOf<2>},
    {"expansions", scriptOf<3>},
    {"assignments", scriptOf<4>},
    {"doubling in a script", scriptOf<5>},
    {"JVMs", scriptOf<6>},
    {"branches", scriptOf<7>},
    {"substitutions", scriptOf<8>},
    {"subshells", scriptOf<9>},
    {"defaults", scriptOf<10>},
    {"evals", scriptOf<11>},
    {"functions", scriptOf<12>},
    {"shells", scriptOf<13>},
    {"quotes", scriptOf<14>},
    {"appended options", scriptOf<15>},
    {"loops", scriptOf<16>},
    {"doubling parameters", scriptOf<17>},
    {"cases", scriptOf<18>},
    {"properties", variableOf<0>},
    {"overridden heaps", variableOf<1>},
    {"one long option", variableOf<2>},
    {"references", variableOf<3>},
    {"collectors", variableOf<4>},
    {"dollars", variableOf<5>},
    {"quoted options", variableOf<6>},
    {"arguments", [](HeavyPod&, Container& c, size_t bytes) { passOptions(c, repeatedWords("-Xmx#m", bytes)); }},
    {"swallowed options",
     [](HeavyPod&, Container& c, size_t bytes) { passOptions(c, {"-Da" + repeated(" -Xmx#m", bytes)}); }},
    {"wrappers", [](HeavyPod&, Container& c, size_t bytes) { c.command = repeatedWords("env", bytes); }},
    {"variables",
     [](HeavyPod&, Container& c, size_t bytes) {
       for (const std::string& name : repeatedWords("JVM_OPTS_OF_SOME_KIND_#", bytes / 2))
         c.env.push_back({name, "-Xmx1g"});
     }},
    {"doubling variables",
     [](HeavyPod&, Container& c, size_t bytes) {
       c.env.push_back({"JAVA_OPTS", "-Da"});
       c.env.insert(c.env.end(), bytes / 64, {"JAVA_OPTS", "$(JAVA_OPTS) $(JAVA_OPTS)"});
       runScript(c, "");
     }},
    {"copies of a value",
     [](HeavyPod&, Container& c, size_t bytes) {
       c.env.push_back({"A", repeated("-Da ", bytes / 2)});
       runScript(c, repeated("B#=$A;", bytes / 2));
     }},
    {"JVMs that inherit much",
     [](HeavyPod&, Container& c, size_t bytes) {
       c.env.push_back({"_JAVA_OPTIONS", repeated("-Da ", bytes / 16)});
       runScript(c, repeated("java;", bytes));
     }},
    {"Secrets",
     [](HeavyPod&, Container& c, size_t bytes) {
       for (const std::string& name : repeatedWords("#", bytes / 4)) c.envFrom.push_back({kube::Source::Secret, name});
     }},
    {"a few Secrets with long names",
     [](HeavyPod&, Container& c, size_t bytes) {
       for (const std::string& name : repeatedWords("#", 200))
         c.envFrom.push_back({kube::Source::Secret, name + std::string(bytes / 32, 's')});
     }},
    {"probes",
     [](HeavyPod&, Container& c, size_t bytes) {
       c.handlers.assign(5, {{"sh", "-c", repeated("java -Xmx#m;", bytes / 5)}, true});
     }},
    {"mounts",
     [](HeavyPod&, Container& c, size_t bytes) {
       for (const std::string& path : repeatedWords("/#", bytes / 8)) c.mounts.push_back({"v", path});
       runScript(c, repeated(". /#/f;", bytes / 2));
     }},
    {"a long image name", [](HeavyPod&, Container& c, size_t bytes) { c.image = repeated("a/", bytes) + "b:1"; }},
    {"a long annotation",
     [](HeavyPod& pod, Container&, size_t bytes) {
       for (const char* key : {"ergoguard.io/ignore", "ergoguard.io/profile"})
         pod.workload.pod.annotations[key] = repeated("r#,", std::min<size_t>(bytes / 2, 128 * kKi));
     },
     true},
    {"a long record of injections",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       pod.workload.pod.annotations["ergoguard.io/injected"] = repeated("c#: -Da;", std::min<size_t>(bytes, 128 * kKi));
       c.env.push_back({"JAVA_TOOL_OPTIONS", "-Da"});
       runScript(c, "JAVA_OPTS=$JAVA_TOOL_OPTIONS");
     },
     true},
    {"options from an annotation",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       pod.workload.pod.annotations["a"] = "-Da=" + repeated("x", std::min<size_t>(bytes, 128 * kKi));
       c.env.push_back({.name = "_JAVA_OPTIONS", .source = kube::Source::Field, .key = "metadata.annotations['a']"});
     },
     true},
    {"a ConfigMap of many keys",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       kube::StringMap data;
       if (!pod.facts.configMaps.contains("keys")) {
         for (const std::string& key : repeatedWords("K#", bytes)) data[key] = "v";
       }
       c.envFrom.push_back({kube::Source::ConfigMap, share(pod, "keys", std::move(data))});
     },
     true},
    {"options from a ConfigMap",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       c.envFrom.push_back(
           {kube::Source::ConfigMap, share(pod, "options", {{"JAVA_TOOL_OPTIONS", repeated("-Xmx#m ", bytes)}})});
     },
     true},
    {"a mounted script",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       mountFile(pod, c, "script", repeated("java -Xmx#m\n", bytes));
       runScript(c, ". /script/f");
     },
     true},
    {"a script that sources itself",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       mountFile(pod, c, "self", ". /self/f\n" + repeated("a b\n", bytes));
       runScript(c, ". /self/f");
     },
     true},
    {"an argument file",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       mountFile(pod, c, "args", repeated("-Da\n", bytes));
       passOptions(c, {"@/args/f", "@/args/f"});
     },
     true},
    {"an image's options",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       configureImage(pod, c, "a/options:1",
                      {{"java", "A"}, {}, {{"JAVA_TOOL_OPTIONS", "-Da=" + repeated("$", bytes)}}});
     },
     true},
    {"an image's command",
     [](HeavyPod& pod, Container& c, size_t bytes) {
       configureImage(pod, c, "a/command:1", {{"java"}, repeatedWords("-Da#", bytes)});
     },
     true},
};

size_t bytesOf(const std::vector<std::string>& words) {
  size_t bytes = 0;
  for (const std::string& word : words) bytes += word.size() + 3;
  return bytes;
}

size_t bytesOf(const kube::StringMap& map) {
  size_t bytes = 0;
  for (const auto& [key, value] : map) bytes += key.size() + value.size() + 6;
  return bytes;
}

}  // namespace

Container& HeavyPod::addJvm() {
  std::vector<Container>& containers = workload.pod.containers;
  return containers.emplace_back(Container{.name = "c" + std::to_string(containers.size()),
                                           .image = "eclipse-temurin:21",
                                           .command = {"java"},
                                           .resources = {.cpuLimitMillis = 1000, .memoryLimitBytes = kGi}});
}

size_t HeavyPod::inputBytes() const {
  size_t bytes = bytesOf(workload.pod.annotations);
  for (const Container& container : workload.pod.containers) {
    bytes += container.name.size() + container.image.size() + bytesOf(container.command) + bytesOf(container.args);
    for (const kube::EnvVar& entry : container.env) bytes += entry.name.size() + entry.value.size() + 22;
    for (const kube::EnvFrom& source : container.envFrom) bytes += source.object.size() + 25;
    for (const kube::VolumeMount& mount : container.mounts) bytes += mount.path.size() + 26;
    for (const kube::Handler& handler : container.handlers) bytes += bytesOf(handler.command);
  }
  for (const auto& [name, data] : facts.configMaps) bytes += bytesOf(*data);
  for (const auto& [name, config] : facts.images) bytes += bytesOf(config->cmd) + bytesOf(config->env);
  return bytes;
}

std::span<const HeavyShape> heavyShapes() { return kShapes; }

}  // namespace ergoguard::test
