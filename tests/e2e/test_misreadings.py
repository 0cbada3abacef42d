"""Odd arguments and dropped flags start or stop real JVMs as `check` says."""
import json

import pytest

from flags.catalog import flags_of
from oracle.jvm_in_pod import FLAG_LINE, java_in, package_of, run_in_pod
from pods.container import built_app
from pods.sample import as_list
from support import workloads
from support.command import Workspace
from support.tools import tool

JDKS = ["8u472", "17.0.18", "21.0.10", "25.0.2"]
SIZE = {"cpuLimitMillis": 1000, "memoryLimitBytes": 1 << 30}
# Each stands before -jar as one argument.
ARGUMENTS = [
    "", " ", "\n", "-Xmx300m -Xms64m", "-XX:+UseG1GC -Xmx300m", "-XX:MaxRAMPercentage=50.0 -Da=1", "-ea -Xmx300m",
    "-Da=1 -Xmx300m", "-Da=b c", "-XX:ErrorFile=a -b", "-server -Xmx300m", "-cp a", "--add-opens java.base/java.io=A",
    '"-Xmx300m"', "'-Xmx300m'", '-Xmx"300m"', '-Da="b"', '"-Xmx300m -Xms64m"', '-XX:MaxRAMPercentage="50.0"',
    "-Xmx300m\n", "-Xmx300m\r", "-Xmx300m ", " -Xmx300m", "-XX:+UseG1GC\n", "-XX:MaxRAMPercentage=50.0\n", "-Da=1\n",
    "-XX:MaxMetaspaceSize=128m\n", "-XX:ActiveProcessorCount=2\n", "-ea\n", "–Xmx300m",
    "$(JAVA_OPTS)", "$(java.opts)", "${JAVA_OPTS}", "$JAVA_OPTS", "-Xmx$(HEAP)", "-Xss${STACK}", "-Da=$(B)"]
LINES = [[argument, "-jar", "JAR"] for argument in ARGUMENTS] + [
    ["-jar", "-Xmx300m", "JAR"], ["-jar", "JAR", "-Xmx300m"], ["-jar", "JAR", "-Xmx1.5g", ""], ["-jar", "", "JAR"],
    ["-jar", "-Xmx1.5g", "JAR"], ["-jar", "$(JAVA_OPTS)", "JAR"], ["-jar", "-Xmx300m -Xms64m", "JAR"],
    ["-cp", "JAR", "App", "-Xmx300m"], ["-cp", "", "-Xmx300m", "-jar", "JAR"],
    *(["-XX:+IgnoreUnrecognizedVMOptions", argument, "-jar", "JAR"]
      for argument in ["", "-XX:+UseG1GC -Xmx300m", "-Xmx300m -Xms64m", "-Xmx300m\n"])]
# The JVM splits this variable itself, and takes the quotes off.
TOOL_OPTIONS = ["", "-Xmx300m\n", '"-Xmx300m"', '"-Xmx300m -Xms64m"', "'-Xmx300m", '""', "$JAVA_OPTS",
                "-Xmx300m\r\n-ea"]
COMMONLY_KEPT = [
    "-XX:+UseConcMarkSweepGC", "-XX:+PrintGCDateStamps", "-XX:+PrintTLAB", "-XX:ParallelCMSThreads=2", "-XX:+UseMembar",
    "-XX:+UseFastEmptyMethods", "-XX:+CMSConcurrentMTEnabled", "-XX:+UseGCTaskAffinity", "-XX:+UseBiasedLocking",
    "-XX:+CriticalJNINatives", "-XX:G1ConcRSHotCardLimit=16", "-XX:OldSize=64m", "-XX:MaxGCMinorPauseMillis=50",
    "-XX:-UseHugeTLBFS", "-XX:PerfDataSamplingInterval=500", "-Xfuture", "-Xnoagent", "-Xbootclasspath/p:a.jar"]


def java_of(jdk):
    return java_in(tool(package_of(jdk)))


def predictions(folder, jdk, cases):
    """For each (arguments, env)."""
    pods = [workloads.pod(workloads.container(command=["java", *arguments], env=env), name=f"p{index}",
                          annotations={"ergoguard.io/jdk": jdk}) for index, (arguments, env) in enumerate(cases)]
    entries = Workspace(folder).containers("-", stdin=json.dumps(as_list(pods), ensure_ascii=False))
    assert len(entries) == len(cases)
    return [entry["prediction"] for entry in entries]


@pytest.mark.parametrize("jdk", JDKS)
def test_odd_arguments(jdk, tmp_path):
    java = java_of(jdk)
    tool(package_of("8u472"))  # It builds the jar.
    jar = f"{built_app().name}/app.jar"
    cases = [([jar if word == "JAR" else word for word in line], {}) for line in LINES]
    cases += [(["-jar", jar], {"JAVA_TOOL_OPTIONS": value}) for value in TOOL_OPTIONS]
    wrong = []
    for (arguments, env), predicted in zip(cases, predictions(tmp_path, jdk, cases)):
        output = run_in_pod([java, "-XX:+PrintFlagsFinal", *arguments], SIZE | {"env": env}).stdout
        heap = int(dict(FLAG_LINE.findall(output))["MaxHeapSize"]) if "App ran as" in output else None
        if (predicted["starts"], predicted["maxHeapBytes"]) != (heap is not None, heap):
            wrong.append(f"{arguments} {env}: heap {heap}, not {predicted['failure'] or predicted['maxHeapBytes']}")
    assert not wrong, "\n".join(wrong)


def accepts(java, options):
    """The JVM reads its options in order, and exits at this last one without starting."""
    return run_in_pod([java, *options, "-Xinternalversion"], SIZE).returncode == 0


@pytest.mark.parametrize("jdk", JDKS)
def test_common_flags_that_newer_jdks_drop(jdk, tmp_path):
    predicted = predictions(tmp_path, jdk, [([option, "App"], {}) for option in COMMONLY_KEPT])
    assert ({option: prediction["starts"] for option, prediction in zip(COMMONLY_KEPT, predicted)} ==
            {option: accepts(java_of(jdk), [option]) for option in COMMONLY_KEPT})


@pytest.mark.parametrize("jdk", JDKS[1:])
def test_a_flag_of_an_older_jdk_is_called_gone_only_if_it_is_refused(jdk, tmp_path):
    own = {flag.stem for flag in flags_of(java_of(jdk))}
    older = {flag.stem: flag for earlier in JDKS[:JDKS.index(jdk)] for flag in flags_of(java_of(earlier))}
    lines = [[*flag.unlock, *flag.spelled([flag.default])[:1]] for stem, flag in older.items() if stem not in own]
    predicted = predictions(tmp_path, jdk, [([*line, "App"], {}) for line in lines])
    gone = [line for line, prediction in zip(lines, predicted) if "no longer has" in str(prediction["failure"])]
    assert len(gone) > 50
    assert not [line for line in gone if accepts(java_of(jdk), line)]
