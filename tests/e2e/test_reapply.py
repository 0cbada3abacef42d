"""A bare Pod that was patched takes its manifest a second time, and no other env."""
import pytest

from support.server import Server
from support.workloads import container, pod

KEY = "JAVA_TOOL_OPTIONS"
FIRST, LAST = {"name": "A", "value": "1"}, {"name": "Z", "value": "2"}
FROM_SECRET = [{"secretRef": {"name": "db"}}]


def literal(value):
    return {"name": KEY, "value": value}


def by_reference(name):
    return {"name": KEY, "valueFrom": {"secretKeyRef": {"name": name, "key": "options"}}}


SHAPES = {
    "no-env": {},
    "other-env": {"env": [FIRST, LAST]},
    "literal": {"env": [FIRST, literal("-Da=b"), LAST]},
    "value-from": {"env": [FIRST, by_reference("db"), LAST]},
    "past-a-secret": {"env": [FIRST], "envFrom": FROM_SECRET},
    "value-from-past-a-secret": {"env": [by_reference("db"), LAST], "envFrom": FROM_SECRET},
}
WAYS = {"client-side": ["apply"], "server-side": ["apply", "--server-side"], "replace": ["replace"]}


@pytest.fixture(scope="module", autouse=True)
def webhook(cluster, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("webhook")) as server:
        with cluster.registered(server, {"webhook": {"timeoutSeconds": 30}}):
            yield server


def send(home, command, shapes, **labels):
    # A replace must also match what Kubernetes adds: the account's name, and its token's volume.
    manifest = pod(*(container(name=name) | fields for name, fields in shapes.items()),
                   serviceAccountName="default", automountServiceAccountToken=False)
    manifest["metadata"]["labels"] = labels
    return home.kubectl(*command, "--filename", "-", "--output", "json", stdin=manifest, check=False)


def create(home, way, shapes):
    return send(home, ["create"] if way == "replace" else WAYS[way], shapes).object


def records(of_pod):
    return {key: value for key, value in of_pod["metadata"]["annotations"].items() if key.startswith("ergoguard.io/")}


@pytest.mark.parametrize("way", WAYS)
def test_the_same_manifest_goes_through_again_and_again(cluster, way):
    home = cluster.namespace("inject")
    made = create(home, way, SHAPES)
    assert records(made)["ergoguard.io/injected"].count(": -XX:") == len(SHAPES)
    for turn in ("second", "third"):
        again = send(home, WAYS[way], SHAPES, turn=turn)
        assert again.ok, again.error
        assert (again.object["spec"], records(again.object)) == (made["spec"], records(made))
        assert again.object["metadata"]["labels"] == {"turn": turn}


@pytest.mark.parametrize("way", WAYS)
def test_a_real_change_is_refused_and_never_dropped_in_silence(cluster, way):
    home = cluster.namespace("inject")
    shapes = {name: SHAPES[name] for name in ("literal", "value-from")}
    create(home, way, shapes)
    for name, env in [("literal", [FIRST, literal("-Da=c"), LAST]),
                      ("literal", [FIRST, LAST]),
                      ("literal", [FIRST, literal("-Da=b")]),
                      ("value-from", [FIRST, by_reference("other"), LAST]),
                      ("value-from", [FIRST, LAST])]:
        assert 'The Pod "orders" is invalid' in send(home, WAYS[way], shapes | {name: {"env": env}}).error, env


def test_other_updates_never_reach_the_mutating_webhook(cluster, webhook):
    home = cluster.namespace("inject")
    home.create(pod(container()))
    home.create(pod(container(image="nginx:1.27", command=None), name="web"))
    before = webhook.metric("ergoguard_reviews_total", webhook="mutate")
    home.kubectl("label", "pods", "--all", "team=checkout")
    home.kubectl("set", "image", "pod/web", "app=nginx:1.28")
    assert webhook.metric("ergoguard_reviews_total", webhook="mutate") == before
