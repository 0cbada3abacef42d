// The table against what real JVMs did. tests/flags/sweep.py says how the runs were recorded.
#include "jvm/collector_limits.h"

#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace ergoguard::jvm {
namespace {

using namespace std::string_view_literals;

struct SweptRun {
  Jdk jdk;
  std::string setting;
  std::string option;
  bool stops;

  Collector collector() const {
    if (setting.starts_with("Serial")) return Collector::Serial;
    return setting.starts_with("G1") ? Collector::G1 : Collector::Parallel;
  }

  bool listed() const { return mayStopCollector(jdk, collector(), option); }

  bool predictedToStop() const {
    Invocation invocation;
    const auto add = [&](const std::string& text) { invocation.commandLine.push_back({text, "the command line"}); };
    if (collector() == Collector::G1) add("-XX:+UseG1GC");
    if (collector() == Collector::Parallel) add("-XX:+AlwaysActAsServerClassMachine");
    if (setting.ends_with("+heap")) add("-XX:MaxRAMPercentage=75.0");
    add("-XX:+UnlockDiagnosticVMOptions");
    add("-XX:+UnlockExperimentalVMOptions");
    add(option);
    const Limits limits{.cpuMillis = 1000, .memoryBytes = setting.ends_with("+small") ? 128 * kMi : kGi};
    return !predict(jdk, invocation, {.limits = limits}).starts();
  }
};

std::vector<SweptRun> sweptRuns() {
  std::vector<SweptRun> runs;
  for (const auto& file : std::filesystem::directory_iterator(ERGOGUARD_SOURCE_DIR "/tests/flags/runs")) {
    const Jdk jdk = parseJdk(file.path().stem().string()).value();
    std::ifstream stream(file.path());
    for (std::string line; std::getline(stream, line);) {
      const auto run = nlohmann::json::parse(line);
      runs.push_back({jdk, run["setting"], run["option"], run.contains("error")});
    }
  }
  return runs;
}

bool mayStopG1(int major, std::string_view option) { return mayStopCollector({major}, Collector::G1, option); }

TEST(CollectorLimits, EveryRecordedStopIsListedOrPredicted) {
  int stops = 0;
  for (const SweptRun& run : sweptRuns()) {
    if (!run.stops) continue;
    ++stops;
    EXPECT_TRUE(run.listed() || run.predictedToStop()) << toString(run.jdk) << ' ' << run.setting << ' ' << run.option;
  }
  EXPECT_GT(stops, 100);
}

TEST(CollectorLimits, TheModelPredictsNoStopWhereTheJvmRan) {
  for (const SweptRun& run : sweptRuns()) {
    if (run.stops) continue;
    EXPECT_FALSE(run.predictedToStop()) << toString(run.jdk) << ' ' << run.setting << ' ' << run.option;
  }
}

TEST(CollectorLimits, EverydayTuningPasses) {
  for (const Jdk jdk : distinctJdks()) {
    for (const std::string_view option : {"-XX:MaxGCPauseMillis=200",
                                          "-XX:InitiatingHeapOccupancyPercent=35",
                                          "-XX:G1HeapRegionSize=8M",
                                          "-XX:G1ReservePercent=15",
                                          "-XX:ParallelGCThreads=4",
                                          "-XX:ConcGCThreads=1",
                                          "-XX:SurvivorRatio=8",
                                          "-XX:NewRatio=2",
                                          "-XX:MaxTenuringThreshold=1",
                                          "-XX:ActiveProcessorCount=2",
                                          "-XX:MaxRAMPercentage=75.0",
                                          "-XX:MaxRAM=1g",
                                          "-XX:MaxMetaspaceSize=256m",
                                          "-XX:+UseStringDeduplication",
                                          "-XX:+AlwaysPreTouch",
                                          "-XX:+ExitOnOutOfMemoryError",
                                          "-Xmx512m",
                                          "-Xmx8g",
                                          "-Xms512m",
                                          "-Xms8g",
                                          "-Xmn64m",
                                          "-Xss512k",
                                          "-Da=b",
                                          "-",
                                          ""}) {
      EXPECT_FALSE(mayStopCollector(jdk, Collector::G1, option)) << toString(jdk) << ' ' << option;
      EXPECT_FALSE(mayStopCollector(jdk, Collector::Parallel, option)) << toString(jdk) << ' ' << option;
    }
  }
}

TEST(CollectorLimits, OnlyAPlainValueInRangeIsSafe) {
  for (const std::string value : {"1000", "4096", "4k", "64K"}) {
    EXPECT_FALSE(mayStopG1(21, "-XX:YoungPLABSize=" + value)) << value;
  }
  for (const std::string value : {"1", "65537", "1m", "-4096", "", "4kb", "0x1", "nan", "99999999999999999999999"}) {
    EXPECT_TRUE(mayStopG1(21, "-XX:YoungPLABSize=" + value)) << value;
  }
  EXPECT_FALSE(mayStopG1(21, "-XX:YoungPLABSizes=1"));
  EXPECT_FALSE(mayStopCollector({21}, Collector::Serial, "-XX:YoungPLABSize=1"));
}

TEST(CollectorLimits, AFlagThatWantsAPowerOfTwoHasNoSafeRange) {
  EXPECT_TRUE(mayStopG1(21, "-XX:G1RemSetHowlMaxNumBuckets=6"));
}

TEST(CollectorLimits, AnUnreadablePartMayBeAnything) {
  for (const std::string_view option : {"-XX:YoungPLABSize=\xff"sv, "-XX:YoungPLABSize=4096\xff"sv, "-XX:Young\xff"sv,
                                        "-XX:\xff=4096"sv, "-X\xff"sv, "\xff"sv}) {
    EXPECT_TRUE(mayStopG1(21, option)) << option;
  }
  for (const std::string_view option : {"-XX:HeapDumpPath=\xff"sv, "-XX:HeapDump\xff"sv, "-D\xff"sv, "-Dname=\xff"sv}) {
    EXPECT_FALSE(mayStopG1(21, option)) << option;
  }
}

TEST(CollectorLimits, AJdkThatWasNotSweptTakesTheWorseOfItsNeighbours) {
  const std::vector<SweptRun> runs = sweptRuns();
  std::set<int> majors;
  for (const SweptRun& run : runs) majors.insert(run.jdk.major);
  const std::vector<int> swept(majors.begin(), majors.end());
  for (const SweptRun& run : runs) {
    for (std::size_t i = 0; i < swept.size(); ++i) {
      const bool newest = i + 1 == swept.size();
      const bool worse = mayStopG1(swept[i], run.option) || (!newest && mayStopG1(swept[i + 1], run.option));
      for (int major = swept[i] + 1; major < (newest ? 30 : swept[i + 1]); ++major) {
        ASSERT_EQ(mayStopG1(major, run.option), worse) << major << ' ' << run.option;
      }
    }
  }
}

}  // namespace
}  // namespace ergoguard::jvm
