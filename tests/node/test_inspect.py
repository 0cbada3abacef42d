"""The profile that `inspect` writes for an image predicts the JVM that the kubelet starts from it."""
import io
import tarfile

import pytest

from node import images
from node.pods import MI, app, start
from oracle.jvm_in_pod import COLLECTORS, FLAG_LINE
from support.command import Workspace, outcome
from support.images import saved, tar
from support.tools import UNPACKED, tool
from support.workloads import pod

# The JDK is a mount of the node's. This one prints its choices, and stops short of the program.
JDK = {"opt/jdk/release": f'JAVA_VERSION="{images.JDKS[21]}"\n',
       "opt/jdk/bin/java": f'#!/bin/sh\nexec /opt/jdks/{images.JDKS[21]}/bin/java '
                           '-XX:+PrintFlagsFinal --dry-run "$@"\n'}
SERVICES = {
    "tomcat": (lambda: UNPACKED.parent / "share/tomcat10", ["bin/catalina.sh", "run"],
               {"CATALINA_OPTS": "-XX:MaxRAMPercentage=40", "MAVEN_OPTS": "-Xmx100m"}, ("Serial", 410)),
    "maven": (lambda: tool("maven=3.9.16"), ["bin/mvn"],
              {"MAVEN_OPTS": "-XX:+UseParallelGC -Xmx300m", "JAVA_OPTS": "-Xmx100m"}, ("Parallel", 300)),
}


@pytest.mark.parametrize("name", SERVICES)
def test_the_profile_is_what_the_start_script_does(node, namespace, tmp_path, name):
    home, (script, *arguments), env, expected = SERVICES[name]
    packed = io.BytesIO(tar(JDK))
    with tarfile.open(fileobj=packed, mode="a") as archive:
        archive.add(home(), "opt/service")
    image = f"{images.REGISTRY}/service-{name}-build:1"
    configs = {image: {"Entrypoint": [f"/opt/service/{script}", *arguments],
                       "Env": ["JAVA_HOME=/opt/jdk", "PATH=/opt/jdk/bin:/bin"]}}
    layers = [node.app_layer, packed.getvalue()]
    node.load(layers, configs)

    shell = Workspace(tmp_path)
    shell.write("image.tar", saved(configs, layers))
    shell.write("config.yaml", shell.run("inspect", "image.tar", "-o", "profiles").stdout)
    manifest = pod(app(image=image, command=None, env=env), restartPolicy="Never")
    [entry] = shell.containers(shell.write("pod.yaml", manifest), "--config", "config.yaml")

    running = start(namespace(), manifest)
    running.ended()
    flags = dict(FLAG_LINE.findall("\n".join(running.log())))
    [gc] = [collector for flag, collector in COLLECTORS.items() if flags.get(flag) == "true"]
    assert outcome(entry) == (gc, int(flags["MaxHeapSize"]) // MI) == expected
