"""Puts the services into the user's cache, once, and compiles the applications in apps/."""
import functools
import os
import re
import subprocess
import sys
from pathlib import Path

from oracle.jvm_in_pod import ROOT, java_of

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ergoguard/services")
DEBIAN = ["libactivemq-java", "libaspectj-java", "libh2-java", "libjackson2-databind-java", "libjetty9-java",
          "libnetty-java", "libspring-aop-java", "libspring-jdbc-java", "libspring-web-servlet-java",
          "libtomcat10-java", "libzookeeper-java"]


@functools.cache
def conda(spec: str) -> Path:
    return Path(subprocess.check_output([ROOT / "scripts/tool", spec], text=True).strip())


def npm(name: str, version: str) -> Path:
    package = CACHE / "npm/node_modules" / name
    if not package.exists():
        subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", str(CACHE / "npm"),
                        f"{name}@{version}"], check=True, stdout=sys.stderr)
    return package


def debian(*patterns: str) -> list[Path]:
    """Jars by name. The packages are only unpacked, so that no daemon starts."""
    folder = CACHE / "debian"
    if not (folder / ".complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        closure = subprocess.check_output(["apt-cache", "depends", "--recurse", "--important", *DEBIAN], text=True)
        subprocess.run(["apt-get", "download", "-qq", *set(re.findall(r"^lib\S+-java$", closure, re.M))], cwd=folder,
                       check=True)
        for archive in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, folder], check=True)
            archive.unlink()
        (folder / ".complete").touch()
    return sorted({jar.resolve() for name in patterns for jar in folder.glob(f"usr/share/java/{name}.jar")})


def compiled(name: str, release: int, jars: list[Path]) -> Path:
    """The folder that holds the classes of apps/NAME.java."""
    source = Path(__file__).with_name("apps") / f"{name}.java"
    folder = CACHE / "apps" / f"{name}-{source.stat().st_mtime_ns}"
    if not (folder / f"{name}.class").exists():
        subprocess.run([str(java_of("17.0.18").with_name("javac")), "-g", "-proc:none", "-Werror",
                        "-Xlint:all,-path,-classfile", "--release", str(release), "-d", str(folder), "-cp",
                        ":".join(map(str, jars)), str(source)], check=True)
    return folder
