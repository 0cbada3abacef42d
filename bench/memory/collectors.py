"""Serial, Parallel and G1 under the same load, on CPUs that are really limited."""
import itertools
import re
from collections.abc import Iterator
from typing import Any

import loads
import services
from pod import MI, Setting, start

WARM_UP_SECONDS, SECONDS, CONNECTIONS = 12, 15, 8
LIVE_SHARE = 0.4
MILLIS = {"us": 0.001, "ms": 1, "s": 1000}


def design() -> Iterator[tuple[str, Setting]]:
    for heap_mi, cpus, gc in itertools.product((256, 2048), (1, 2), ("Serial", "Parallel", "G1")):
        yield "spring", Setting("21.0.10", gc, heap_mi, cpus)


def measure(name: str, setting: Setting) -> dict[str, Any]:
    live = int(setting.heap_mi * MI * LIVE_SHARE)
    with start(services.spring(live), setting, ["-Xlog:gc:file=gc.log"], pinned=True) as jvm:
        loads.wrk(WARM_UP_SECONDS, CONNECTIONS)
        with (jvm.folder / "gc.log").open() as log:
            log.read()
            cpu_before = jvm.cpu_seconds()
            report = loads.wrk(SECONDS, CONNECTIONS)
            cpu = jvm.cpu_seconds() - cpu_before
            pauses = re.findall(r"Pause (\w+).* ([\d.]+)ms$", log.read(), re.M)
    (p99, unit), = re.findall(r"99%\s+([\d.]+)(\w+)", report)
    millis = [float(length) for _, length in pauses]
    return {"liveBytes": live, "seconds": SECONDS, "cpuSeconds": round(cpu, 1),
            "requestsPerSecond": round(float(re.findall(r"Requests/sec:\s+(\S+)", report)[0])),
            "p99Millis": round(float(p99) * MILLIS[unit], 1), "pauses": len(pauses),
            "fullPauses": sum(kind == "Full" for kind, _ in pauses), "longestPauseMillis": round(max(millis), 1),
            "pausedMillis": round(sum(millis)), "outsideHeapBytes": jvm.peak}
