"""Resident memory outside the heap, for each service over a sparse design of JDK, collector, heap and CPUs."""
import itertools
import re
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import heavy_services
import services
from pod import Service, Setting, start

JDKS = {8: "8u472", 11: "11.0.30", 17: "17.0.18", 21: "21.0.10", 25: "25.0.2"}
# The load lasts until the JVM has used this much more CPU time, so that a busy host gives the same result.
LIGHT_SECONDS, HEAVY_SECONDS = 8, 15

# For each service, the JDK, collector, heap in Mi and CPUs of each run. The first is the model's reference.
DESIGN: dict[Callable[[], Service], str] = {
    services.zookeeper: "21 G1 1024 2, 8 G1 4096 4, 11 Serial 256 1, 17 Z 1024 2, 8 Parallel 1024 2, "
                        "25 Shenandoah 2048 4, 8 Serial 512 1",
    services.spring: "21 G1 1024 2, 17 Serial 256 1, 25 Parallel 4096 4, 17 G1 4096 8, 21 Z 4096 4, 25 G1 512 1",
    heavy_services.trino: "21 G1 1024 2, 17 G1 4096 8, 21 Serial 512 1",
    services.netty: "21 G1 1024 2, 17 G1 2048 2, 11 Serial 256 1, 25 Z 2048 2, 17 Parallel 512 8",
    services.tomcat: "21 G1 1024 2, 11 Parallel 4096 4, 25 Serial 512 1, 17 Shenandoah 1024 2, 11 G1 256 1, "
                     "25 G1 8192 8",
    heavy_services.opensearch: "21 G1 1024 2, 17 G1 4096 4, 17 Serial 512 1",
    services.spring_with_agent: "21 G1 1024 2, 17 Serial 256 1, 25 Parallel 4096 4",
    services.wiremock: "21 G1 1024 2, 11 Serial 256 1, 25 Z 1024 4, 17 Parallel 2048 2, 11 G1 2048 8",
    heavy_services.spark: "21 G1 1024 2, 17 Parallel 4096 4, 21 Serial 768 1",
    services.h2: "21 G1 1024 2, 17 G1 2048 1, 21 Shenandoah 2048 4, 25 Z 2048 8, 25 Serial 4096 1",
    services.activemq: "21 G1 1024 2, 17 Serial 512 1, 25 G1 4096 4, 21 Shenandoah 512 2, 17 Z 2048 4",
    heavy_services.flink: "21 G1 1024 2, 11 Serial 768 1, 17 G1 2048 4",
}
SERVICES = {make.__name__.replace("_", "-"): make for make in DESIGN}


def design() -> Iterator[tuple[str, Setting]]:
    """Takes the services by turns, so that a part of the runs covers them all."""
    for turn in itertools.zip_longest(*(runs.split(", ") for runs in DESIGN.values())):
        for name, run in zip(SERVICES, turn):
            if run:
                major, gc, heap_mi, cpus = run.split()
                yield name, Setting(JDKS[int(major)], gc, int(heap_mi), int(cpus))


def measure(name: str, setting: Setting) -> dict[str, Any]:
    make = SERVICES[name]
    service = make()
    with start(service, setting, ["-XX:NativeMemoryTracking=summary"]) as jvm:
        end = jvm.cpu_seconds() + (LIGHT_SECONDS if make.__module__ == services.__name__ else HEAVY_SECONDS)
        while jvm.cpu_seconds() < end:
            jvm.check()
            service.load()
        status, peak, last = jvm.status(), jvm.peak, jvm.outside_heap()
        tracked, flags = jvm.jcmd("VM.native_memory", "summary"), jvm.jcmd("VM.flags", "-all")
        seconds = jvm.cpu_seconds()

    def number(pattern: str, text: str) -> int:
        return int(re.findall(pattern, text)[0])

    if number(r" MaxHeapSize +:?= (\d+)", flags) != setting.heap_mi << 20:
        raise RuntimeError("the JVM rounded the heap, so the rest cannot be told from it")
    jars = [jar for jar in service.jars + service.plugins if jar.is_file()]
    return {"gcThreads": number(r" ParallelGCThreads +:?= (\d+)", flags),
            "agents": sum(argument.startswith("-javaagent") for argument in service.arguments),
            "outsideHeapBytes": max(peak, last), "atEndBytes": last, "fileBackedBytes": status["RssFile"] * 1024,
            "threads": status["Threads"], "cpuSeconds": round(seconds),
            "loadedClasses": number(r"classes #(\d+)", tracked),
            "classesInJars": sum(entry.endswith(".class") for jar in jars for entry in zipfile.ZipFile(jar).namelist()),
            "nmtCommittedKi": {part: int(size) for part, size in
                               re.findall(r"^- +(\S.*?) \(reserved=\d+KB, committed=(\d+)KB", tracked, re.M)
                               if part != "Java Heap" and int(size) >= 256}}
