"""The one-node cluster that the script `node` starts."""
import json
import secrets
import subprocess

from node import images
from support import waiting
from support.cluster import Cluster
from support.images import saved
from support.tools import tool

SCRIPT = images.HERE / "node"
PATIENCE_SECONDS = 600


def wait_for(condition, what):
    """Emulation is many times slower on a busy host, and each question takes CPU from it."""
    return waiting.wait_for(condition, what, PATIENCE_SECONDS, longest_pause=1)


class Node(Cluster):
    """With `keep`, it takes the node that is up in `directory`, or starts one, and leaves it up."""

    def __init__(self, directory, scratch, keep=False):
        super().__init__(directory)
        tool("kubernetes-node")
        self.keep = keep
        self.app_layer = images.app_layer(scratch)

    def __enter__(self):
        if not (self.keep and subprocess.run([SCRIPT, "running", self.directory]).returncode == 0):
            subprocess.run([SCRIPT, "up", self.directory], check=True, stdout=subprocess.DEVNULL)
        try:
            self.attach()
            apps = {images.app_name(jdk): images.app_config(jdk) for jdk in images.JDKS}
            self.load([self.app_layer], images.PAUSE | apps)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if not self.keep:
            subprocess.run([SCRIPT, "down", self.directory], check=True)

    def load(self, layers, configs):
        """Imports the images {name: config}, unless an earlier run on this node has."""
        record = self.directory / "images.json"
        loaded = json.loads(record.read_text()) if record.exists() else {}
        archive = saved(configs, layers)
        wanted = loaded | dict.fromkeys(configs, images.digest(archive))
        if wanted != loaded:
            subprocess.run([SCRIPT, "load", self.directory], input=archive, check=True)
            record.write_text(json.dumps(wanted))

    def app_image(self, jdk, env):
        """The name of an image of App whose Dockerfile would have set these variables."""
        config = images.app_config(jdk, env)
        name = f"{images.app_name(jdk)}-{images.digest(json.dumps(config).encode())[:12]}"
        self.load([self.app_layer], {name: config})
        return name

    def namespace(self, mode=None, labels=None, name=None):
        """The names are random, as a node may outlive a run."""
        return super().namespace(mode, labels, name or f"test-{secrets.token_hex(4)}")

    def facts(self):
        """This node, as the config's `assume.node`."""
        capacity = self.request("GET", "/api/v1/nodes/node").object["status"]["capacity"]
        return {"cpus": int(capacity["cpu"]), "memory": capacity["memory"], "cgroup": 2, "cpuWeight": "linear"}
