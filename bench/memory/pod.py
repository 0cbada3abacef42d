"""Runs one service in a real JVM as if in a Pod, and reads its memory."""
import contextlib
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oracle.jvm_in_pod import DEFAULT_NODE, java_of, pod_environment

MI = 1 << 20
PATIENCE_SECONDS = 900
COLLECTOR_FLAGS = {"Serial": "-XX:+UseSerialGC", "Parallel": "-XX:+UseParallelGC", "G1": "-XX:+UseG1GC",
                   "Z": "-XX:+UseZGC", "Shenandoah": "-XX:+UseShenandoahGC"}
LOOPBACK = {"0100007F", "0000000000000000FFFF00000100007F", "00000000000000000000000001000000"}


@dataclass(frozen=True)
class Setting:
    jdk: str
    gc: str
    heap_mi: int
    cpus: int


@dataclass(frozen=True)
class Service:
    jars: list[Path]
    arguments: list[str]  # Options, the main class and its arguments. Paths are relative to a fresh folder.
    load: Callable[[], object]  # One short round. It raises OSError until the service is ready.
    files: dict[str, str | Path] = field(default_factory=dict)  # Text to write, or a path to link.
    plugins: list[Path] = field(default_factory=list)  # Jars that it loads itself.
    env: dict[str, str] = field(default_factory=dict)


class Jvm:
    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path, setting: Setting) -> None:
        self.process, self.folder, self.setting = process, folder, setting
        self.proc = Path(f"/proc/{process.pid}")
        self.deadline = time.monotonic() + PATIENCE_SECONDS
        self.peak = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        with contextlib.suppress(OSError, KeyError):  # It has ended.
            while True:
                self.peak = max(self.peak, self.outside_heap())
                time.sleep(0.1)

    def status(self) -> dict[str, int]:
        return {name: int(n) for name, n in re.findall(r"^(\w+):\s+(\d+)", (self.proc / "status").read_text(), re.M)}

    def outside_heap(self) -> int:
        """All of the heap is resident, since it is touched at the start. ZGC's is shared memory, and not counted."""
        status = self.status()
        heap = 0 if self.setting.gc == "Z" else self.setting.heap_mi * MI
        return (status["RssAnon"] + status["RssFile"]) * 1024 - heap

    def cpu_seconds(self) -> float:
        user, system = (self.proc / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def jcmd(self, *command: str) -> str:
        jcmd = java_of(self.setting.jdk).with_name("jcmd")
        return subprocess.check_output([str(jcmd), "-J-Xint", str(self.process.pid), *command], text=True)

    def check(self) -> None:
        if self.process.poll() is not None or time.monotonic() > self.deadline:
            raise RuntimeError("the service ended or hung")

    def wait_for(self, load: Callable[[], object]) -> None:
        while True:
            try:
                load()
                break
            except OSError:
                self.check()  # Its error shows the last answer.
                time.sleep(0.5)
        for table in ("tcp", "tcp6"):
            for row in map(str.split, (self.proc / "net" / table).read_text().splitlines()[1:]):
                if row[3] == "0A" and row[1].partition(":")[0] not in LOOPBACK:
                    raise RuntimeError(f"the service listens beyond loopback, on {row[1]}")


@contextlib.contextmanager
def start(service: Service, setting: Setting, options: Sequence[str], pinned: bool = False) -> Iterator[Jvm]:
    """Gives the JVM once it has served a round of load. If `pinned`, it really has no more CPUs than it is shown."""
    with tempfile.TemporaryDirectory(prefix="ergoguard-memory-") as name:
        folder = Path(name)
        for path, content in service.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                (folder / path).symlink_to(content)
            else:
                (folder / path).write_text(content)
        case = {"cpuLimitMillis": setting.cpus * 1000, "memoryLimitBytes": (setting.heap_mi + 1024) * MI,
                "env": service.env}
        # glibc allows eight arenas for each CPU of the node, which it counts past the preloaded library.
        env = pod_environment(case, folder / "node") | {"MALLOC_ARENA_MAX": str(8 * DEFAULT_NODE["nodeCpus"])}
        cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[:setting.cpus if pinned else None]))
        command = ["taskset", "-c", cpus, "env", "-i", *(f"{key}={value}" for key, value in env.items()),
                   str(java_of(setting.jdk)), COLLECTOR_FLAGS[setting.gc], f"-Xms{setting.heap_mi}m",
                   f"-Xmx{setting.heap_mi}m", "-XX:+AlwaysPreTouch", f"-Djava.io.tmpdir={folder}", *options,
                   "-cp", ":".join(map(str, [*service.jars, folder])), *service.arguments]
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            jvm = Jvm(process, folder, setting)
            with contextlib.chdir(folder):
                jvm.wait_for(service.load)
                yield jvm
        except Exception as error:
            error.add_note((folder / "log").read_text(errors="replace")[-3000:])
            raise
        finally:
            process.kill()
            process.wait()
