"""Legal but heavy reviews and awkward clients: the server answers, and stays under half of the chart's memory limit."""
import base64
import concurrent.futures
import contextlib
import http.client
import json
import socket
import ssl
import subprocess

import pytest

from support.server import Server, free_ports, generate_certificates
from support.tools import ERGOGUARD
from support.upstream import Upstream
from support.waiting import PATIENCE_SECONDS, wait_for
from support.workloads import container, deployment, pod

MOST_MIB = 128


@pytest.fixture
def upstream():
    with Upstream() as running:
        yield running


@pytest.fixture
def server(tmp_path, upstream):
    with Server(tmp_path, upstream.config()) as running:
        yield running
        assert running.peak_mib() <= MOST_MIB


def ask_on(connection, workload, path="/mutate", **request):
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
              "request": {"uid": "u", "operation": "CREATE", "namespace": "shop", "object": workload} | request}
    connection.request("POST", path, json.dumps(review, separators=(",", ":")))
    response = connection.getresponse()
    assert response.status == 200, response.read()
    return json.load(response)["response"]


def ask(port, ca_file, workload, path="/mutate", **request):
    trust = ssl.create_default_context(cafile=ca_file)
    connection = http.client.HTTPSConnection("127.0.0.1", port, context=trust, timeout=PATIENCE_SECONDS)
    with contextlib.closing(connection):
        return ask_on(connection, workload, path, **request)


def ask_all(server, workloads, path="/mutate", at_once=50):
    with concurrent.futures.ThreadPoolExecutor(at_once) as clients:
        return list(clients.map(lambda workload: ask(server.port, server.ca_file, workload, path), workloads))


def patches(server, *workloads):
    return [base64.b64decode(response.get("patch", "")).decode() for response in ask_all(server, workloads)]


def bash(script):
    return container(command=["bash", "-c", script])


def named(containers):
    return [one | {"name": f"c{index}"} for index, one in enumerate(containers)]


NOTES = [{"name": f"V{i}", "valueFrom": {"fieldRef": {"fieldPath": "metadata.annotations['n']"}}} for i in range(1200)]
HEAVY = {
    "one long script": lambda _: [pod(bash("echo " + "a " * 700_000))],
    "long scripts": lambda _: [pod(bash("echo hello world\n" * 58_000))] * 16,
    "long env values": lambda _: [pod(container(env={"JAVA_TOOL_OPTIONS": f"-Dkey={'v' * 43} " * 20_000}))] * 16,
    "small bodies": lambda _: [pod(bash("echo " + "a " * 31_000 + "; exec java -jar app.jar"))] * 40,
    "many arguments": lambda _: [pod(container(command=["java"], args=["-Da"] * 200_000))] * 2,
    "empty containers": lambda _: [pod(*[{}] * 120_000)] * 2,
    "empty variables": lambda _: [pod(container() | {"env": [{}] * 120_000})] * 4,
    "null variables": lambda _: [pod(container() | {"env": [None] * 249_000})],
    "scalar mounts": lambda _: [pod(container(volumeMounts=[0] * 249_000))],
    "null volumes": lambda _: [pod(container(), volumes=[None] * 249_000)],
    "one annotation often": lambda _: [pod(container() | {"env": NOTES}, annotations={"n": "x" * 250_000})],
    "one ConfigMap often": lambda upstream: [pod(container(envFrom=[
        {"prefix": f"P{i}_", "configMapRef": {"name": name}}
        for name in [upstream.config_map("big", {"DATA": "x" * 1_000_000})] for i in range(300)]))],
    "large ConfigMaps": lambda upstream: [pod(container(envFrom=[
        {"configMapRef": {"name": upstream.config_map(f"m{i}-{j}", {"DATA": "x" * 1_000_000})}}
        for j in range(40)])) for i in range(4)],
    "large image configs": lambda upstream: [pod(*named(
        container(image=upstream.image(f"app{i}", Cmd=["argument"] * (40_000 * i))) for i in range(8)))],
    "one image's options often": lambda upstream: [pod(*named(
        [container(image=upstream.image("app", Env=["JAVA_TOOL_OPTIONS=-Da=" + "x" * 100_000]))] * 250))],
}


@pytest.mark.parametrize("shape", HEAVY)
def test_heavy_reviews_are_answered_within_the_memory_bound(server, upstream, shape):
    assert all(response["allowed"] for response in ask_all(server, HEAVY[shape](upstream)))


def test_a_huge_pod_that_is_applied_again_is_answered_within_the_memory_bound(server):
    env = {f"V{index}": "x" * 40 for index in range(40_000)}
    old = pod(container(env=env | {"JAVA_TOOL_OPTIONS": "-XX:+UseG1GC"}),
              annotations={"ergoguard.io/injected": "app: -XX:+UseG1GC"})
    assert "patch" in ask(server.port, server.ca_file, pod(container(env=env)), operation="UPDATE", oldObject=old)


def test_a_pod_that_is_merely_large_is_judged_in_full(server):
    script = "echo waiting for the database\n" * 300 + "exec java -jar app.jar"
    [patch] = patches(server, pod(*named([bash(script)] * 20), annotations={"notes": "x" * 200_000}))
    assert patch.count("JAVA_TOOL_OPTIONS") == 20


def test_reviews_and_probes_are_answered_while_stalled_clients_take_every_connection(server):
    with contextlib.ExitStack() as stalled:
        for port, count in ((server.port, 600), (server.health_port, 100)):
            for _ in range(count):
                stalled.enter_context(socket.create_connection(("127.0.0.1", port))).sendall(b"\x16")
        assert "UseG1GC" in patches(server, pod(container()))[0]
        assert server.probe("/readyz") == 200


def test_the_largest_bodies_fit_beside_connections_that_have_all_been_used(server):
    trust = ssl.create_default_context(cafile=server.ca_file)
    with contextlib.ExitStack() as held:
        for _ in range(500):
            connection = http.client.HTTPSConnection("127.0.0.1", server.port, context=trust, timeout=PATIENCE_SECONDS)
            assert "patch" in ask_on(held.enter_context(contextlib.closing(connection)), pod(container()))
        largest = pod(container(image="nginx", command=None, args=["-" + "x" * 8_000_000]))
        assert patches(server, largest, largest) == ["", ""]


def test_fifty_cold_images_are_fetched_at_once_and_their_reviews_hold_up_no_other(server, upstream):
    pods = [pod(container(image=upstream.image(f"app{i}"), command=None)) for i in range(50)]
    upstream.open.clear()
    with concurrent.futures.ThreadPoolExecutor(1) as background:
        waiting = background.submit(patches, server, *pods)
        wait_for(lambda: len(upstream.requests) == 50, "all the fetches to start")
        assert "UseG1GC" in patches(server, pod(container()))[0]
        upstream.open.set()
        assert all("UseG1GC" in patch for patch in waiting.result())


def test_a_template_starts_the_lookups_that_its_pods_need(tmp_path, upstream):
    app = container(image=upstream.image("app"), command=None)
    with Server(tmp_path, upstream.config(timeout="1ms")) as server:
        ask_all(server, [deployment(app)], "/validate/inject")
        wait_for(lambda: len(upstream.requests) == 2, "the manifest and the config to be fetched")
        wait_for(lambda: "UseG1GC" in patches(server, pod(app))[0], "a patch")
        assert len(upstream.requests) == 2


def test_a_late_image_gets_no_patch_that_would_hide_its_options(tmp_path, upstream):
    image = upstream.image("eclipse-temurin", Env=["JAVA_TOOL_OPTIONS=-javaagent:/apm.jar"])
    upstream.open.clear()
    with Server(tmp_path, upstream.config(timeout="50ms")) as server:
        assert patches(server, pod(container(image=image))) == [""]


def test_mounted_config_maps_are_read_only_where_they_may_bear_on_a_jvm(server, upstream):
    names = [upstream.config_map("scripts", {"run.sh": "exec java -Xmx2g -jar app.jar"}), "kube-root-ca.crt"]
    volumes = [{"name": f"v{i}", "configMap": {"name": name}} for i, name in enumerate(names)]
    mounts = [{"name": "v0", "mountPath": "/scripts"}, {"name": "v1", "mountPath": "/ca"}]
    ask_all(server, [pod(container(image="nginx", command=None, volumeMounts=mounts), volumes=volumes)], "/validate")
    assert upstream.requests == []
    scripted = container(image="shop/app", command=["sh", "/scripts/run.sh"], volumeMounts=mounts)
    [response] = ask_all(server, [pod(scripted, volumes=volumes)], "/validate")
    assert "[heap-exceeds-limit]" in str(response["warnings"])
    assert upstream.requests == ["/api/v1/namespaces/shop/configmaps/scripts"]


def test_sigterm_ends_the_process_though_nobody_reads_its_log(tmp_path):
    generate_certificates(tmp_path, "--also", "IP:127.0.0.1")
    [port] = free_ports(1)
    command = [ERGOGUARD, "serve", f"--listen=127.0.0.1:{port}", "--health-listen=127.0.0.1:0", "--tls-cert=tls.crt",
               "--tls-key=tls.key", "--shutdown-delay=0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, pipesize=4096) as process:
        try:
            assert json.loads(process.stderr.readline())["message"] == "listening"
            for _ in range(30):
                ask(port, tmp_path / "ca.crt", pod(container()))
            process.terminate()
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()
