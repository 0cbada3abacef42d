"""The images that the node runs, packed without a container engine."""
import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

from support.tools import CACHE, ERGOGUARD, ROOT, tool

HERE = Path(__file__).parent
JDKS = {int(version.split(".")[0]): version for version in (HERE / "jdks.txt").read_text().split()}
REGISTRY = "node.invalid"  # Nothing is ever pulled.
PAUSE = {f"{REGISTRY}/pause:1": {"Entrypoint": ["/bin/sleep", "365d"], "User": "65535:65535"}}


def app_name(jdk):
    """A name that tells ergoguard nothing, as a company's image does."""
    return f"{REGISTRY}/app:{JDKS[jdk]}"


def app_config(jdk, env=None):
    """guest/init mounts the JDKs in every container."""
    variables = {"PATH": f"/opt/jdks/{JDKS[jdk]}/bin:/bin"} | (env or {})
    return {"Entrypoint": ["java", "-cp", "/app", "App"], "Env": [f"{k}={v}" for k, v in variables.items()]}


def app_layer(root):
    """App, busybox and the libraries that the JDKs load."""
    homes = [tool(f"openjdk={version}") for version in JDKS.values()]
    for folder in ("app", "bin", "tmp"):
        (root / folder).mkdir(parents=True)
    (root / "tmp").chmod(0o1777)
    subprocess.run([homes[0] / "bin/javac", "-Xlint:all", "-Werror", "-d", root / "app", HERE / "App.java",
                    ROOT / "tests/support/Metered.java"], check=True)
    busybox = shutil.copy(CACHE / "node/guest/bin/busybox", root / "bin")
    for applet in set(subprocess.check_output([busybox, "--list"], text=True).split()) - {"busybox"}:
        (root / "bin" / applet).symlink_to("busybox")
    programs = [path for home in homes for name in ("bin/java", "libjvm.so", "libzip.so", "libnio.so", "libnet.so")
                for path in home.rglob(name)]
    needed = re.findall(r"\s(/(?:usr/)?lib(?:64|/x86_64-linux-gnu)/\S+)",
                        subprocess.check_output(["ldd", *programs], text=True))
    # JDK 8 and 11 open librt for their monotonic clock, and ldd does not list it.
    subprocess.run(["cp", "--parents", "--dereference", *{*needed, "/lib/x86_64-linux-gnu/librt.so.1"}, root],
                   check=True)
    return layer(root)


def ergoguard_layer(root):
    subprocess.run([ROOT / "scripts/image-root", root, ERGOGUARD], check=True)
    return layer(root)


def ergoguard_config():
    """As the Dockerfile's last stage sets it."""
    stage = (ROOT / "Dockerfile").read_text().split("\nFROM ")[-1]
    steps = dict(re.findall(r"^([A-Z]+) (.*)$", stage, re.MULTILINE))
    return {"Env": steps["ENV"].split(), "User": steps["USER"], "Entrypoint": json.loads(steps["ENTRYPOINT"]),
            "Cmd": json.loads(steps["CMD"])}


def layer(root):
    """The same files give the same bytes. A strict umask on the host must not lock out a container's user."""
    return subprocess.check_output(["tar", "-C", root, "--sort=name", "--mtime=@0", "--owner=0", "--group=0",
                                    "--numeric-owner", "--mode=go+rX", "-c", "."])


def digest(content):
    return hashlib.sha256(content).hexdigest()
