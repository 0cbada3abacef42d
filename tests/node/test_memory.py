"""The memory model against the kernel's OOM killer."""
import json
import re
import subprocess

from node.pods import MI, app, jdk_annotation, start
from support.tools import ERGOGUARD
from support.workloads import pod

SURVIVED, KILLED = ("Error", 3), ("OOMKilled", 137)


def heavy(release, namespace, config):
    """How a JVM ends that holds about 400Mi outside its heap, its own runtime included, and then fills the heap."""
    release.install({"config": config})
    container = app("hold", 340, "fill", cpu="1", memory="1Gi")
    running = start(namespace("inject"), pod(container, annotations=jdk_annotation(21)))
    return running.jvm().heap // MI, running.ended()


def test_the_old_share_of_1gi_gets_a_heavy_service_killed(release, namespace):
    assert heavy(release, namespace, {"inject": {"heap": {"reserve": "256Mi"}}}) == (768, KILLED)


def test_the_default_share_of_1gi_leaves_it_room(release, namespace):
    assert heavy(release, namespace, {}) == (574, SURVIVED)


def findings(manifest):
    run = subprocess.run([ERGOGUARD, "check", "-", "-o", "json"], input=json.dumps(manifest), capture_output=True,
                         text=True)
    return {finding["rule"]: finding["remedy"] for finding in json.loads(run.stdout)["containers"][0]["findings"]}


def test_an_overcommitted_pod_is_killed_and_its_remedy_saves_it(namespace):
    def service(memory):
        options = {"JAVA_TOOL_OPTIONS": "-XX:+UseSerialGC -Xmx256m -XX:MaxDirectMemorySize=320m"}
        container = app("hold", 300, "fill", cpu="1", memory=memory, env=options)
        return pod(container, restartPolicy="Never", annotations=jdk_annotation(21))

    remedy = findings(service("512Mi"))["memory-overcommitted"]
    assert start(namespace(), service("512Mi")).ended() == KILLED

    cured = service(re.match(r"raise the limit to (\w+)", remedy)[1])
    assert findings(cured) == {}
    assert start(namespace(), cured).ended() == SURVIVED
