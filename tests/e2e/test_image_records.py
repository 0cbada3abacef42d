"""Holds each built-in profile to what its real start script gave java, as tests/images/record wrote it down."""
import json

import pytest

from support.command import Workspace
from support.tools import ROOT

RECORDS = {path.stem: [json.loads(line) for line in path.read_text().splitlines()]
           for path in sorted((ROOT / "tests/images/records").glob("*.jsonl"))}
COMPARED = ("starts", "gc", "maxHeapBytes", "parallelGCThreads", "concGCThreads")
# No operator makes such a Pod, and the profile says that it does not know the heap.
NEEDS_ONE_OF = {
    "strimzi-kafka": {"KAFKA_HEAP_OPTS", "STRIMZI_DYNAMIC_HEAP_PERCENTAGE"},
    "strimzi-zookeeper": {"KAFKA_HEAP_OPTS", "STRIMZI_DYNAMIC_HEAP_PERCENTAGE"},
    "spark-executor": {"SPARK_EXECUTOR_MEMORY"},
}
# What a profile may leave unknown, on purpose. It must still never be wrong.
MAY_BE_UNKNOWN = {
    "jenkins-agent": {"maxHeapBytes"},
    "kafka-tools": {"maxHeapBytes"},
    "flyway": {"maxHeapBytes"},
    "spark-executor": {"gc", "parallelGCThreads", "concGCThreads"},
}


def is_modelled(family, run):
    if run["image"].endswith("pulsar:2.9.0") and "bookie" in run["command"]:
        return False  # The profile calls these options unreadable, as the release's tags may differ from its branch.
    return run["options"] is not None and (family not in NEEDS_ONE_OF or bool(NEEDS_ONE_OF[family] & set(run["env"])))


def pod(run, **container):
    limits = {"cpu": run["cpus"], "memory": f"{run['memoryMi']}Mi"}
    return json.dumps({"apiVersion": "v1", "kind": "Pod",
                       "metadata": {"name": "app", "annotations": {"ergoguard.io/jdk": str(run["jdk"])}},
                       "spec": {"containers": [{"name": "app", "resources": {"limits": limits}, **container}]}}) + "\n"


def through_profile(run):
    return pod(run, env=[{"name": name, "value": value} for name, value in run["env"].items()],
               **{key: run[key] for key in ("image", "command", "args") if key in run})


def spelled_out(run):
    return pod(run, image="app", command=["java", *run["options"], "-jar", "app.jar"])


@pytest.mark.parametrize("family, cgroup", sorted({(name, run["cgroup"]) for name in RECORDS for run in RECORDS[name]}))
def test_a_profile_gives_the_jvm_that_its_real_script_gives(family, cgroup, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.write("config.yaml", {"version": 1, "assume": {"node": {"cgroup": f"v{cgroup}"}}})
    runs = [run for run in RECORDS[family] if run["cgroup"] == cgroup and is_modelled(family, run)]
    assert runs
    workspace.write("pods.yaml", *[make(run) for run in runs for make in (through_profile, spelled_out)])
    entries = workspace.containers("--config", "config.yaml", "pods.yaml")
    assert len(entries) == 2 * len(runs)
    wrong = []
    for run, profiled, spelled in zip(runs, entries[::2], entries[1::2]):
        ours, real = profiled["prediction"], spelled["prediction"]
        wrong += [f"{run}: the profile gives {key} {ours[key]}, and the script {real[key]}" for key in COMPARED
                  if ours[key] != real[key] and (ours[key] is not None or key not in MAY_BE_UNKNOWN.get(family, ()))]
    assert not wrong, "\n".join(wrong)


def test_a_profile_refuses_where_its_real_script_starts_no_jvm(tmp_path):
    runs = [run for runs in RECORDS.values() for run in runs if run["options"] is None]
    workspace = Workspace(tmp_path)
    workspace.write("pods.yaml", *map(through_profile, runs))
    assert runs and ["jvm-will-not-start" in rules for rules in workspace.rules("pods.yaml")] == [True] * len(runs)


@pytest.mark.parametrize("memory, threads, options, rule, found", [
    (512, 250, "", "jvm-will-not-start", True),
    (514, 250, "", "jvm-will-not-start", False),
    (512, 250, "-Xss512k", "jvm-will-not-start", False),
    (1024, 50, "-Xmx768m", "jvm-will-not-start", True),
    (1024, 50, "-Xmx768m -XX:ReservedCodeCacheSize=64m", "jvm-will-not-start", False),
    (2048, 100, "-XX:MaxRAMPercentage=50.0", "option-ignored", True),
])
def test_paketo_follows_its_memory_calculator(memory, threads, options, rule, found, tmp_path):
    run = {"image": "orders", "jdk": 21, "cpus": 2, "memoryMi": memory,
           "env": {"BPL_JVM_THREAD_COUNT": str(threads), "JAVA_TOOL_OPTIONS": options}}
    assert (rule in Workspace(tmp_path).rules("-", stdin=through_profile(run))[0]) == found
