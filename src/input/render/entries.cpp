#include "input/render/entries.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"
#include "input/render/argo.h"
#include "input/render/chart.h"
#include "input/render/kustomize.h"

namespace ergoguard::input {
namespace {

constexpr int kMostRounds = 100;

// Something to start from, unless another deploys or includes it.
struct Candidate {
  enum class Kind { Kustomization, Files, Chart };

  Kind kind = Kind::Files;
  std::string folder;
  std::set<SourceFile> anchors;
  std::set<SourceFile> includes;
  std::set<std::string> deploys;  // The folders that its resources name, as far as the raw files tell.
  bool deploysOthers = false;
};

bool overlap(const std::set<SourceFile>& few, const std::set<SourceFile>& many) {
  return std::ranges::any_of(few, [&](const SourceFile& file) { return many.contains(file); });
}

bool isUnder(std::string_view path, std::string_view folder) {
  return folder.empty() || (take(path, folder) && (path.empty() || path.starts_with('/')));
}

std::vector<std::string> foldersNamedBy(const Object& resource) {
  const Data data = resource.data();
  std::vector<std::string> folders;
  for (const Data& source :
       resource.deployer() == Deployer::FluxKustomization ? Data::array_t{at(data, "spec")} : sourcesOf(data)) {
    const auto folder = Tree::join("", textAt(source, "path"));
    if (folder && (source.contains("path") || source.contains("sourceRef"))) folders.push_back(*folder);
  }
  return folders;
}

class Planner {
 public:
  Planner(Repository& repository, const Listing& listing, const Cluster::Loose& loose)
      : repository_(repository), tree_(repository.own), listing_(listing), loose_(loose) {}

  Rendered run() {
    for (int round = 0; round < kMostRounds; ++round) {
      const std::vector<Candidate> chosen = choose(candidates());
      if (chosen.empty()) break;
      start(chosen);
      dropDeployed();
    }
    Rendered rendered;
    std::set<SourceFile> standing;
    for (const Deployment& deployment : deployments_)
      standing.insert(deployment.anchors.begin(), deployment.anchors.end());
    const std::set<SourceFile> deployed = coveredFiles();
    for (const InputFile& file : listing_.files) {
      if (standing.contains({&tree_, file.path}) && !deployed.contains({&tree_, file.path}))
        rendered.looseFiles.push_back(file);
    }
    rendered.deployments = std::move(deployments_);
    return rendered;
  }

 private:
  std::set<SourceFile> coveredFiles() const {
    std::set<SourceFile> covered;
    for (const Deployment& deployment : deployments_)
      covered.insert(deployment.covered.begin(), deployment.covered.end());
    return covered;
  }

  const std::set<SourceFile>& filesIncludedBy(const std::string& folder) {
    return closures_.get(folder, [&] { return closureOf(tree_, folder).files; });
  }

  bool reaches(const std::string& folder, const std::set<SourceFile>& files) {
    if (!kustomizationIn(tree_, folder).empty()) return overlap(files, filesIncludedBy(folder));
    return std::ranges::any_of(files, [&](const SourceFile& file) { return isUnder(file.path, folder); });
  }

  void noteResources(Candidate& candidate) {
    for (const SourceFile& file : candidate.includes) {
      const Result<std::vector<Object>>& objects = repository_.objectsIn(file);
      for (const Object& object : objects ? *objects : kNoObjects) {
        if (object.deployer().value_or(Deployer::HelmRelease) == Deployer::HelmRelease) continue;
        candidate.deploysOthers = true;
        for (std::string& folder : foldersNamedBy(object)) candidate.deploys.insert(std::move(folder));
      }
    }
  }

  const std::optional<Candidate>& chartCandidate(const std::string& file) {
    return charts_.get(file, [&]() -> std::optional<Candidate> {
      const Data chart = tree_.read(file).and_then(parseValues).value_or(Data());
      if (textAt(chart, "type") == "library") return std::nullopt;
      Candidate candidate{Candidate::Kind::Chart, Tree::folderOf(file), {{&tree_, file}}};
      for (const Data& dependency : listAt(chart, "dependencies")) {
        const std::string url = textAt(dependency, "repository");
        if (url.starts_with("file://"))
          candidate.includes.insert({&tree_, Tree::join(candidate.folder, url.substr(7) + "/Chart.yaml").value_or("")});
      }
      for (const std::string& path : tree_.filesUnder(Tree::join(candidate.folder, "templates").value_or(""))) {
        const std::string text = tree_.read(path).value_or("");
        candidate.deploysOthers |= contains(text, "toolkit.fluxcd.io/") ||
                                   (contains(text, "argoproj.io/") && contains(text, "kind: Application"));
      }
      return candidate;
    });
  }

  // What is not yet judged in any way.
  std::vector<Candidate> candidates() {
    std::set<SourceFile> done = coveredFiles();
    for (const Deployment& deployment : deployments_) done.insert(deployment.anchors.begin(), deployment.anchors.end());
    const auto isOpen = [&](const std::string& path) {
      const std::vector<std::string>& entries = repository_.settings.entries;
      return !done.contains({&tree_, path}) &&
             (entries.empty() || std::ranges::any_of(entries, [&](const std::string& entry) {
                return isUnder(path, Tree::join("", entry).value_or("/"));
              }));
    };
    std::vector<Candidate> found;
    std::set<SourceFile> included;
    for (const std::string& chart : listing_.charts) {
      if (const std::optional<Candidate>& candidate = chartCandidate(chart); candidate && isOpen(chart))
        found.push_back(*candidate);
    }
    for (const InputFile& file : listing_.files) {
      if (!isKustomizationFile(file.path) || !isOpen(file.path) ||
          file.path != kustomizationIn(tree_, Tree::folderOf(file.path)))
        continue;
      const std::set<SourceFile>& files = filesIncludedBy(Tree::folderOf(file.path));
      const bool isComponent =
          textAt(tree_.read(file.path).and_then(parseValues).value_or(Data()), "kind") == "Component";
      if (isComponent) included.insert(files.begin(), files.end());
      if (!isComponent)
        found.push_back({Candidate::Kind::Kustomization, Tree::folderOf(file.path), {{&tree_, file.path}}, files});
    }
    for (const Candidate& candidate : found)
      std::ranges::set_difference(candidate.includes, candidate.anchors, std::inserter(included, included.end()));
    std::map<std::string, std::set<SourceFile>> loose;
    for (const InputFile& file : listing_.files) {
      const bool isOfChart = tree_.isFile(Tree::join(Tree::folderOf(file.path), "Chart.yaml").value_or(""));
      if (isOpen(file.path) && !isKustomizationFile(file.path) && !isOfChart && !included.contains({&tree_, file.path}))
        loose[Tree::folderOf(file.path)].insert({&tree_, file.path});
    }
    // Kustomizations that include one another are all tried, for kustomize to refuse.
    const auto isIncluded = [&](const Candidate& candidate) { return overlap(candidate.anchors, included); };
    if (!loose.empty() || !std::ranges::all_of(found, isIncluded)) std::erase_if(found, isIncluded);
    for (const auto& [folder, files] : loose) found.push_back({Candidate::Kind::Files, folder, files, files});
    return found;
  }

  // First what deploys others and is not itself deployed, and last the charts, which anything may deploy.
  std::vector<Candidate> choose(std::vector<Candidate> all) {
    for (Candidate& candidate : all) {
      if (candidate.kind != Candidate::Kind::Chart) noteResources(candidate);
    }
    const auto rank = [](const Candidate& one) {
      return one.deploysOthers ? 0 : one.kind == Candidate::Kind::Chart ? 2 : 1;
    };
    const int first = all.empty() ? 0 : rank(std::ranges::min(all, {}, rank));
    std::erase_if(all, [&](const Candidate& one) { return rank(one) != first; });
    const auto deploys = [&](const Candidate& a, const Candidate& b) {
      return std::ranges::any_of(a.deploys, [&](const std::string& folder) { return reaches(folder, b.anchors); });
    };
    std::vector<Candidate> chosen;
    std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Candidate& one) {
      return std::ranges::none_of(
          all, [&](const Candidate& other) { return &other != &one && deploys(other, one) && !deploys(one, other); });
    });
    return chosen.empty() ? all : chosen;
  }

  Output outputOfChart(const Candidate& candidate, const Object& asker) {
    Output output;
    Provenance from = asker.from;
    const Result<void> rendered =
        chartAt(repository_, {&tree_, candidate.folder}).and_then([&](const auto& chart) -> Result<void> {
          output.covered = chart->files;
          Release release{chart, asker.name, repository_.settings.namespaceName};
          for (const std::string& file : repository_.settings.values) {
            const Result<Data> values = readFile(file).and_then(parseValues);
            if (!values) return fail("{}: {}", printable(file), values.error().cause);
            mergeInto(release.values, *values);
            std::error_code ignored;
            from.via.push_back({&tree_, std::filesystem::proximate(file, tree_.root(), ignored)});
          }
          return renderRelease(repository_, release, asker, from, output);
        });
    if (!rendered) output.unchecked.push_back(asker.unchecked(rendered.error().cause));
    return output;
  }

  Output outputOf(const Candidate& candidate) {
    const SourceFile& file = *candidate.anchors.begin();
    Object asker{.kind = "kustomization", .from = {.origin = file, .line = 1, .scope = candidate.folder}};
    Output output;
    if (candidate.kind == Candidate::Kind::Chart) {
      asker.kind = "Chart";
      asker.name = textAt(tree_.read(file.path).and_then(parseValues).value_or(Data()), "name");
      output = outputOfChart(candidate, asker);
    } else if (candidate.kind == Candidate::Kind::Kustomization) {
      const Result<void> built = kustomize(repository_, {&tree_, candidate.folder}, {}, {}, asker.from, output);
      if (!built) output.unchecked.push_back(asker.unchecked(built.error().cause));
    } else {
      for (const SourceFile& one : candidate.anchors) addResourcesOf(one, candidate.folder, output);
    }
    fillNamespace(output.objects, repository_.settings.namespaceName);
    return output;
  }

  // Its workloads are read with the file. A resource that names no source is a patch.
  void addResourcesOf(const SourceFile& file, const std::string& scope, Output& output) {
    for (Object object : repository_.objectsIn(file).value_or(kNoObjects)) {
      const Data spec = object.deployer() ? at(object.data(), "spec") : Data();
      object.from.scope = scope;
      const auto has = [&](const char* path) { return !at(spec, path).is_null(); };
      if (std::ranges::any_of(std::array{"chart.spec.sourceRef", "chart.repository", "chart.git", "chartRef",
                                         "sourceRef", "source", "sources", "generators"},
                              has))
        output.objects.push_back(std::move(object));
    }
  }

  // A root that deploys its own folder stands for all else in there, which it may patch or substitute.
  std::optional<Output> selfDeploying(const Candidate& candidate, const Output& output) {
    Output roots;
    for (const Object& object : output.objects) {
      const std::set<SourceFile> own =
          candidate.kind == Candidate::Kind::Files ? std::set{object.from.origin} : candidate.anchors;
      if (object.deployer() && !notSelfDeploying_.contains(*own.begin()) &&
          std::ranges::any_of(foldersNamedBy(object), [&](const std::string& folder) { return reaches(folder, own); }))
        roots.objects.push_back(object);
    }
    return roots.objects.empty() ? std::nullopt : std::optional(std::move(roots));
  }

  void start(const std::vector<Candidate>& chosen) {
    std::vector<Output> outputs(chosen.size());
    sideBySide(chosen.size(), [&](std::size_t index) { outputs[index] = outputOf(chosen[index]); });
    std::vector<Deployment> started;
    std::vector<bool> expectsItself;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      std::optional<Output> roots = selfDeploying(chosen[index], outputs[index]);
      Deployment& deployment =
          started.emplace_back(Deployment{chosen[index].folder, Cluster(loose_), chosen[index].anchors});
      if (roots && chosen[index].kind == Candidate::Kind::Files)
        deployment.anchors = {roots->objects.front().from.origin};
      expectsItself.push_back(roots.has_value());
      deployment.take(std::move(roots).value_or(std::move(outputs[index])));
    }
    followAll(repository_, started);
    for (std::size_t index = 0; index < started.size(); ++index) {
      if (expectsItself[index] && !overlap(started[index].anchors, started[index].covered)) {
        notSelfDeploying_.merge(started[index].anchors);
      } else {
        deployments_.push_back(std::move(started[index]));
      }
    }
  }

  // A path that is substituted or generated shows only now what it deploys.
  void dropDeployed() {
    for (auto one = deployments_.end(); one != deployments_.begin();) {
      --one;
      const auto deploysIt = [&](const Deployment& other) {
        return &other != &*one && overlap(one->anchors, other.covered) &&
               (&other < &*one || !overlap(other.anchors, one->covered));
      };
      if (std::ranges::any_of(deployments_, deploysIt)) one = deployments_.erase(one);
    }
  }

  static inline const std::vector<Object> kNoObjects;
  Repository& repository_;
  const Tree& tree_;
  const Listing& listing_;
  const Cluster::Loose& loose_;
  std::vector<Deployment> deployments_;
  std::set<SourceFile> notSelfDeploying_;
  Memo<std::string, std::set<SourceFile>> closures_;
  Memo<std::string, std::optional<Candidate>> charts_;
};

}  // namespace

Rendered renderEntries(Repository& repository, const Listing& listing, const Cluster::Loose& loose) {
  return Planner(repository, listing, loose).run();
}

}  // namespace ergoguard::input
