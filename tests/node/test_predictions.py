"""What `check` predicts from a manifest is what the JVM reports in the Pod that the kubelet makes of it."""
import pytest

from node.pods import Jvm, app, jdk_annotation, start
from support.command import Workspace
from support.workloads import pod


def limits(cpu, memory):
    return {"limits": {"cpu": cpu, "memory": memory}}


def limit_range(**amounts):
    return {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "defaults"},
            "spec": {"limits": [{"type": "Container", **amounts}]}}


# `serial` names the JDKs that fall back, so that a case cannot drift from the side of the line that it is there for.
ALL = (8, 17, 21, 25)
CASES = {
    "on-the-line": dict(own=limits("2", "1792Mi")),
    "a-mebibyte-under": dict(own=limits("2", "1791Mi"), serial=ALL),
    "one-cpu": dict(own=limits("1", "2Gi"), serial=ALL),
    "a-millicore-over": dict(own=limits("1001m", "2Gi")),
    "small-requests-only": dict(own={"requests": {"cpu": "500m", "memory": "512Mi"}}, serial=[8]),
    "large-requests-only": dict(own={"requests": {"cpu": "2", "memory": "512Mi"}}),
    "pod-level": dict(shared=limits("1", "1Gi"), serial=ALL),
    "pod-level-memory": dict(own={"limits": {"cpu": "2"}}, shared=limits("3", "3Gi")),
    "limit-range": dict(defaults=limit_range(default={"cpu": "1", "memory": "768Mi"}), serial=ALL),
    "limit-range-max": dict(own={"limits": {"cpu": "2"}}, defaults=limit_range(max={"memory": "2Gi"})),
}
CORE = {(8, "small-requests-only"), (17, "limit-range"), (21, "a-mebibyte-under"), (25, "on-the-line"),
        (21, "pod-level")}


def predicted(folder, node, *manifests):
    workspace = Workspace(folder)
    config = workspace.write("config.yaml", {"assume": {"node": node.facts()}})
    [entry] = workspace.containers("--config", config, workspace.write("pod.yaml", *manifests))
    return Jvm(*(entry["prediction"][field] for field in ("gc", "maxHeapBytes", "parallelGCThreads", "cpus")))


@pytest.mark.parametrize("jdk, name", [
    pytest.param(jdk, name, marks=[pytest.mark.core] if (jdk, name) in CORE else []) for name in CASES for jdk in ALL])
def test_the_prediction_is_what_the_jvm_reports(node, namespace, tmp_path, jdk, name):
    case, home = CASES[name], namespace()
    manifest = pod(app("exit", jdk=jdk, resources=case.get("own", {})), annotations=jdk_annotation(jdk),
                   restartPolicy="Never", **{"resources": case["shared"]} if "shared" in case else {})
    written = [manifest]
    if "defaults" in case:
        written.append(case["defaults"])
        home.create(case["defaults"])

    running = start(home, manifest)
    jvm = running.jvm()
    assert (jvm.gc == "Serial") == (jdk in case.get("serial", ()))
    assert predicted(tmp_path, node, *written) == jvm
    assert predicted(tmp_path, node, running.object()) == jvm
