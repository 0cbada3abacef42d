#include "lookup/lookups.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "lookup/cache.h"
#include "lookup/cluster.h"
#include "lookup/registries.h"

namespace ergoguard::lookup {
namespace {

// Keeps one workload from filling the queues and the cache.
constexpr std::size_t kMaxLookupsPerWorkload = 64;

// The lookups of one workload, each once, and the facts that their answers make.
class Agenda {
 public:
  // `ask` gives the question, if there is one to ask.
  template <typename Ask>
  void add(std::string_view kind, const std::string& name, Ask ask) {
    if (overflowed_ || !seen_.emplace(kind, name).second) return;
    std::optional<Question> question = ask();
    if (!question) return;
    overflowed_ = questions_.size() == kMaxLookupsPerWorkload;
    if (overflowed_) return;
    questions_.push_back(*std::move(question));
    topics_.emplace_back(kind, name);
  }

  launch::Facts answerFrom(Cache& cache) const {
    launch::Facts facts;
    if (questions_.empty()) return facts;
    std::vector<Result<Answer>> answers = cache.answer(questions_);
    for (std::size_t index = 0; index < answers.size(); ++index) {
      const auto& [kind, name] = topics_[index];
      if (answers[index]) {
        std::visit([&, key = name](const auto& answer) { record(facts, key, answer); }, *answers[index]);
      } else {
        facts.failedLookups.push_back(fmt::format("{} {}: {}", kind, shortened(name), answers[index].error().cause));
      }
    }
    if (overflowed_) facts.failedLookups.push_back(fmt::format("all after the first {}", kMaxLookupsPerWorkload));
    return facts;
  }

 private:
  using Topic = std::pair<std::string_view, std::string>;

  // A whole digest would leave no room in a warning for the cause.
  static std::string shortened(std::string_view name) {
    const std::size_t at = name.find('@');
    return printable(name, std::min<std::size_t>(at == std::string_view::npos ? name.size() : at + 23, 100));
  }

  static void record(launch::Facts& facts, const std::string& name, const ImageAnswer& answer) {
    facts.images.emplace(name, answer.config);
  }

  // One that is missing stays unread, not empty: it is often applied a moment after its Pod, which waits for it.
  static void record(launch::Facts& facts, const std::string& name, const ConfigMapAnswer& answer) {
    if (answer.data) facts.configMaps.emplace(name, answer.data);
  }

  static void record(launch::Facts& facts, const std::string& /*namespaceName*/, const LimitRangesAnswer& answer) {
    facts.limitRanges = answer.ranges;
  }

  std::set<Topic> seen_;
  std::vector<Topic> topics_;
  std::vector<Question> questions_;
  bool overflowed_ = false;
};

// A Pod has its defaults already. A missing request takes the container's own limit.
bool mayTakeDefaults(const kube::Workload& workload) {
  return !workload.isPod() && std::ranges::any_of(workload.pod.containers, [](const kube::Container& container) {
    return !container.resources.cpuLimitMillis || !container.resources.memoryLimitBytes;
  });
}

class CachedLookups final : public Lookups {
 public:
  CachedLookups(std::chrono::milliseconds timeout, Clock clock) : cache_(timeout, std::move(clock)) {}

  Result<void> open(const Settings& settings) {
    Result<void> opened;
    if (settings.cluster.enabled) opened = cluster_.emplace().open(settings.cluster);
    if (opened && settings.images.enabled) opened = registries_.emplace().open(settings.images);
    return opened;
  }

  launch::Facts gather(const kube::Workload& workload, const kube::Workload* previous) override {
    Agenda agenda;
    for (const kube::Workload* version : {&workload, previous}) {
      if (version != nullptr && registries_) addImages(agenda, *registries_, version->pod);
      if (version != nullptr && cluster_) addObjects(agenda, *cluster_, *version, workload.namespaceName);
    }
    return agenda.answerFrom(cache_);
  }

 private:
  static void addImages(Agenda& agenda, Registries& registries, const kube::Pod& pod) {
    for (const kube::Container& container : pod.containers) {
      agenda.add("image", container.image, [&] { return registries.imageConfig(container.image, pod.nodeSelector); });
    }
  }

  static void addObjects(Agenda& agenda, Cluster& cluster, const kube::Workload& workload, const std::string& space) {
    if (mayTakeDefaults(workload)) agenda.add("LimitRanges of", space, [&] { return cluster.limitRanges(space); });
    const auto addIfConfigMap = [&](const auto& reference) {
      if (reference.source != kube::Source::ConfigMap) return;
      agenda.add("ConfigMap", reference.object, [&] { return cluster.configMap(space, reference.object); });
    };
    for (const kube::Container& container : workload.pod.containers) {
      std::ranges::for_each(container.envFrom, addIfConfigMap);
      std::ranges::for_each(container.env, addIfConfigMap);
    }
  }

  std::optional<Cluster> cluster_;
  std::optional<Registries> registries_;
  Cache cache_;  // Last, because its fetches use the clients.
};

}  // namespace

Result<std::shared_ptr<Lookups>> Lookups::create(const Settings& settings) {
  return createWithClock(settings, std::chrono::steady_clock::now);
}

Result<std::shared_ptr<Lookups>> Lookups::createWithClock(const Settings& settings, Clock clock) {
  auto lookups = std::make_shared<CachedLookups>(settings.timeout, std::move(clock));
  return lookups->open(settings).map([&]() -> std::shared_ptr<Lookups> { return lookups; });
}

}  // namespace ergoguard::lookup
