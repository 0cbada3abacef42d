"""Starts a real JVM as if in a Pod of any size on a node of any size. Needs gcc; needs no root and no container.

    observe(java_of("21.0.10"), {"cpuLimitMillis": 1000, "memoryLimitBytes": 1 << 30, "args": ["-XX:+UseG1GC"]})

A case holds any of: cpuLimitMillis, cpuRequestMillis, memoryLimitBytes, env, args, and the keys of DEFAULT_NODE.
"""
import functools
import math
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Case = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_NODE: Case = {"nodeCpus": 16, "nodeMemoryBytes": 64 << 30, "cgroup": 2, "cpuWeight": "linear",
                      "noV1Controllers": False}
COLLECTORS = {"UseSerialGC": "Serial", "UseParallelGC": "Parallel", "UseG1GC": "G1", "UseZGC": "Z",
              "UseShenandoahGC": "Shenandoah", "UseConcMarkSweepGC": "CMS", "UseEpsilonGC": "Epsilon"}
FLAGS = {"MaxHeapSize": "maxHeapBytes", "InitialHeapSize": "initialHeapBytes",
         "ParallelGCThreads": "parallelGCThreads", "ConcGCThreads": "concGCThreads"}
CONTROLLERS = ["cpuset", "cpu", "cpuacct", "memory", "pids"]
PERIOD = 100_000
FLAG_LINE = re.compile(r"^\s*\w+ (\w+)\s+:?= (\S*)", re.M)
NOISE = re.compile(r"Picked up|NOTE:|Error occurred|\[Global flags|\s|$|.*VM warning: (?!INFO)|\[.*\]\[warning|#$")


def package_of(jdk: str) -> str:
    """The conda-forge package for "8u472" or "21.0.10"."""
    return "openjdk=" + jdk.replace("8u", "8.0.")


def java_in(prefix: Path) -> Path:
    """The launcher in an installed package. Older packages keep it directly under bin."""
    nested = prefix / "lib/jvm/bin/java"
    return nested if nested.exists() else prefix / "bin/java"


@functools.cache
def java_of(jdk: str) -> Path:
    """Installs the JDK if need be. Tests use java_in(tool(package_of(jdk))), which skips without micromamba."""
    prefix = subprocess.check_output([ROOT / "scripts/tool", package_of(jdk)], text=True)
    return java_in(Path(prefix.strip()))


@functools.cache
def preload_library() -> Path:
    source = Path(__file__).resolve().with_name("fake_node.c")
    library = ROOT / "build/oracle" / f"fake_node-{source.stat().st_mtime_ns}.so"
    if not library.exists():
        library.parent.mkdir(parents=True, exist_ok=True)
        # Another thread or process may be loading it already, so it appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=library.parent) as folder:
            built = Path(folder, library.name)
            subprocess.run(["gcc", "-O1", "-shared", "-fPIC", "-o", built, source, "-ldl"], check=True)
            built.rename(library)
    return library


def cpu_weight(shares: int, formula: str) -> int:
    if formula == "linear" or shares in (2, 262144):
        return 1 + (shares - 2) * 9999 // 262142
    log = math.log2(shares)
    return math.ceil(math.pow(10, (log * log + 125 * log) / 612.0 - 7.0 / 34.0))


def cgroup_files(case: Case) -> dict[str, object]:
    """What the kubelet and runc would write."""
    limit, memory = case.get("cpuLimitMillis"), case.get("memoryLimitBytes")
    request = case.get("cpuRequestMillis") or limit or 0
    quota = max(limit * PERIOD // 1000, 1000) if limit else None
    shares = min(max(request * 1024 // 1000, 2), 262144)
    memory = memory and memory // 4096 * 4096  # The kernel keeps whole pages.
    v2 = case["cgroup"] == 2
    unlisted = ("cpuset", "memory") if case["noV1Controllers"] else ()
    files: dict[str, object] = {"proc/cgroups": "#subsys_name\thierarchy\tnum_cgroups\tenabled\n" + "\n".join(
        f"{name}\t{0 if v2 else i + 1}\t9\t1" for i, name in enumerate(CONTROLLERS) if name not in unlisted)}
    if v2:
        files["proc/self/cgroup"] = "0::/"
        files["proc/self/mountinfo"] = "30 20 0:26 / /sys/fs/cgroup ro,nosuid - cgroup2 cgroup rw"
        values = {"cgroup.controllers": "cpuset cpu io memory pids", "cpu.max": f"{quota or 'max'} {PERIOD}",
                  "cpu.weight": cpu_weight(shares, case["cpuWeight"]), "cpuset.cpus": "", "cpuset.mems": "",
                  "memory.max": memory or "max", "memory.swap.max": 0, "memory.current": 1 << 20, "pids.max": "max"}
    else:
        files["proc/self/cgroup"] = "\n".join(f"{i + 1}:{name}:/kubepods/c" for i, name in enumerate(CONTROLLERS))
        files["proc/self/mountinfo"] = "\n".join(
            f"{30 + i} 20 0:{26 + i} /kubepods/c /sys/fs/cgroup/{name} ro,nosuid master:{i + 1} "
            f"- cgroup cgroup rw,{name}" for i, name in enumerate(CONTROLLERS))
        size = memory or 9223372036854771712
        values = {"cpu/cpu.cfs_quota_us": quota or -1, "cpu/cpu.cfs_period_us": PERIOD, "cpu/cpu.shares": shares,
                  "cpuset/cpuset.cpus": f"0-{case['nodeCpus'] - 1}", "cpuset/cpuset.mems": 0,
                  "memory/memory.limit_in_bytes": size, "memory/memory.memsw.limit_in_bytes": size,
                  "memory/memory.usage_in_bytes": 1 << 20, "memory/memory.use_hierarchy": 1,
                  "memory/memory.stat": f"hierarchical_memory_limit {size}", "pids/pids.max": "max"}
    return files | {f"sys/fs/cgroup/{name}": value for name, value in values.items()}


def pod_environment(case: Case, root: Path) -> dict[str, str]:
    """Writes the case's cgroup files under `root`, and gives the whole env of a process that sees them."""
    case = DEFAULT_NODE | case
    for name, value in cgroup_files(case).items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{value}\n")
    env: dict[str, str] = case.get("env", {})
    return env | {
        "LD_PRELOAD": str(preload_library()), "FAKE_NODE_ROOT": str(root), "FAKE_NODE_CGROUP": str(case["cgroup"]),
        "FAKE_NODE_CPUS": str(case["nodeCpus"]), "FAKE_NODE_MEMORY": str(case["nodeMemoryBytes"])}


def run_in_pod(command: Sequence[str | Path], case: Case) -> subprocess.CompletedProcess[str]:
    """Runs any command with the case's limits and env, and nothing else in its env. Both streams go to stdout."""
    with tempfile.TemporaryDirectory() as root:
        env = pod_environment(case, Path(root))
        return subprocess.run(command, env=env, cwd=root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace", timeout=120)


def observe(java: str | Path, case: Case) -> dict[str, Any]:
    """What the JVM chose: starts and then gc, maxHeapBytes, initialHeapBytes and the thread counts, or else error."""
    run = run_in_pod([java, *case.get("args", []), "-XX:+PrintFlagsFinal", "-version"], case)
    if run.returncode != 0:
        lines = [line for line in run.stdout.splitlines() if not NOISE.match(line) and not FLAG_LINE.match(line)]
        return {"starts": False, "error": lines[0][:200] if lines else ""}
    flags = dict(FLAG_LINE.findall(run.stdout))
    # JDK 8 falls back to Serial without setting any collector flag.
    gc = next((name for flag, name in COLLECTORS.items() if flags.get(flag) == "true"), "Serial")
    return {"starts": True, "gc": gc} | {name: int(flags[flag]) for flag, name in FLAGS.items()}
