"""Runs Probe.java on a real JVM in a small Pod, with or without what ergoguard injects."""
import functools
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from flags.catalog import POD, UNLOCK
from oracle.jvm_in_pod import run_in_pod

LARGER_HEAP = "-XX:MaxRAMPercentage=75.0"
# The Pod falls to Serial by itself. The server-class flag gives Parallel on JDK 8 only.
INJECTED = {"Serial": "", "G1": "-XX:+UseG1GC", "Parallel": "-XX:+AlwaysActAsServerClassMachine"}
SMALL_POD = POD | {"memoryLimitBytes": 128 << 20}

# A healthy run takes a tenth of this CPU time. The data limit counts committed memory and thread stacks; a limit on
# the address space would change the heap that the JVM picks.
BOUNDS = ["/usr/bin/timeout", "--signal=KILL", "100",
          "/usr/bin/prlimit", "--core=0", "--cpu=1", f"--data={2 << 30}", f"--fsize={1 << 30}"]
LEAVE_NO_FILES = ["-XX:+PerfDisableSharedMem", "-XX:+SuppressFatalErrorMessage"]
NOISE = re.compile(r"Picked up|Error occurred|.*warning.*(deprecated|Ignoring)|#?\s*$")


@functools.cache
def compiled_probe(java: Path) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    subprocess.run([java.with_name("javac"), "-J-XX:TieredStopAtLevel=1", "-d", folder.name,
                    Path(__file__).with_name("Probe.java")], check=True)
    return folder


def failure(java: Path, setting: str, options: Sequence[str]) -> str | None:
    """Why the probe did not reach its end, if it did not.

    `setting` is a collector, alone or with "+heap" for the larger heap or "+small" for the small Pod.
    """
    collector, _, variant = setting.partition("+")
    env = {"JAVA_TOOL_OPTIONS": INJECTED[collector] + (f" {LARGER_HEAP}" if variant == "heap" else "")}
    command = [*BOUNDS, str(java), *UNLOCK, *LEAVE_NO_FILES, *options, "-cp", compiled_probe(java).name, "Probe"]
    run = run_in_pod(command, (SMALL_POD if variant == "small" else POD) | {"env": env})
    if run.returncode == 0 and "probe survived" in run.stdout:
        return None
    if run.returncode in (-9, 137):
        return "ran out of time"
    if run.returncode < 0:
        return f"signal {-run.returncode}"
    return next((line.strip()[:120] for line in run.stdout.splitlines() if not NOISE.match(line)), "no message")
