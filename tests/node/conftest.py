"""One node and one Helm release for the whole run."""
import os
from pathlib import Path

import pytest

from node.machine import Node
from node.release import Release


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    kept = os.environ.get("ERGOGUARD_NODE")
    directory = Path(kept).resolve() if kept else tmp_path_factory.mktemp("node")
    with Node(directory, tmp_path_factory.mktemp("app"), keep=bool(kept)) as started:
        yield started


@pytest.fixture(scope="session")
def release(node, tmp_path_factory):
    """A test that needs the webhook calls release.install(values), which is quick where they are as before."""
    return Release(node, tmp_path_factory.mktemp("release"))


@pytest.fixture
def namespace(node):
    """namespace(mode) makes a new one. It goes after the test, as the node has room for few JVMs."""
    made = []

    def make(mode="off"):
        made.append(node.namespace(mode))
        return made[-1]

    yield make
    for each in made:
        print(each.kubectl("get", "pods,events").output)  # pytest shows it for a test that failed.
        node.request("DELETE", f"/api/v1/namespaces/{each.name}")
        each.kubectl("delete", "deployments,replicasets,statefulsets,pods", "--all", "--now", "--wait=false")
