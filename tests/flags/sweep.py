"""Finds the options with which a JVM runs under Serial and stops once ergoguard injects, and records them in runs/.

    cd tests && nice python3 -m flags.sweep && python3 -m flags.table

Options are tried in groups, and a group that stops is halved. One option can hide another's fault, so those that
survive are tried again in other groups, with the larger heap. A flag that has stopped a collector is then tried alone
at many values, on that JDK and on all that follow, and at the largest of them in a Pod of 128Mi too.
"""
import argparse
import functools
import json
import random
import re
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from flags.catalog import Flag, flags_of
from flags.trial import compiled_probe, failure
from oracle.jvm_in_pod import java_of

T = TypeVar("T")
U = TypeVar("U")
Run = dict[str, Any]

RUNS = Path(__file__).with_name("runs")
JDKS = ["21.0.10", "17.0.18", "25.0.2", "8u472", "11.0.30"]
# These change the collector, the machine or the heap for a whole group, or keep it from being checked.
ALONE = re.compile(r"Use\w+GC$|ServerClass|AggressiveHeap|RAM|(Max|Initial|Min)HeapSize|HeapSizeLimit|-Xm|Container"
                   r"|ProcessorCount|(Parallel|Conc)GCThreads|IgnoreUnrecognized|DisableExplicitGC|AlwaysPreTouch$")


def collectors_of(jdk: str) -> list[str]:
    """Those that injection can give."""
    return ["G1", "Parallel"] if jdk.startswith("8u") else ["G1"]


class Sweep:
    def __init__(self, jdk: str, jobs: int, suspects: set[str], journal: Path | None) -> None:
        """`suspects` are options that stopped another JDK under Serial too. This sweep adds its own."""
        self.jdk, self.java, self.jobs, self.suspects, self.journal = jdk, java_of(jdk), jobs, suspects, journal
        self.flags = flags_of(self.java)
        self.flag_of = {option: flag for flag in self.flags for option in flag.dense()}
        self.results: dict[str, str | None] = {}
        if journal and journal.exists():
            self.results = dict(map(json.loads, journal.read_text().splitlines()))
        compiled_probe(self.java)

    def failure(self, setting: str, *options: str) -> str | None:
        key = " ".join([setting, *options])
        if key not in self.results:
            self.results[key] = failure(self.java, setting, options)
            if self.journal:
                with self.journal.open("a") as journal:
                    journal.write(json.dumps([key, self.results[key]]) + "\n")
        return self.results[key]

    def each(self, work: Callable[[T], list[U]], items: Iterable[T]) -> list[U]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return [result for results in pool.map(work, items) for result in results]

    def stoppers(self, setting: str, group: list[str], known_to_stop: bool = False) -> list[str]:
        """Those of the group that stop the JVM by themselves."""
        if len(group) == 1:
            hopeless = group[0] in self.suspects and self.failure("Serial", *group)
            return group if hopeless or self.failure(setting, *group) else []
        if not known_to_stop and not self.failure(setting, *group):
            return []
        first = self.stoppers(setting, group[:len(group) // 2])
        return first + self.stoppers(setting, group[len(group) // 2:], known_to_stop=not first)

    def screen(self, setting: str, options: list[str], size: int) -> list[str]:
        alone = {option for option in options if option in self.suspects or ALONE.search(option)}
        together = [option for option in options if option not in alone]
        random.Random(setting).shuffle(together)
        # The later of two values of a flag would hide the earlier.
        groups: list[dict[Flag, str]] = []
        for option in together:
            group = next((g for g in groups[-8:] if len(g) < size and self.flag_of[option] not in g), None)
            if group is None:
                group = {}
                groups.append(group)
            group[self.flag_of[option]] = option
        batches = [list(group.values()) for group in groups] + [[option] for option in sorted(alone)]
        return self.each(lambda batch: self.stoppers(setting, batch), batches)

    def harmed(self, setting: str, stopped: list[str]) -> set[str]:
        """The stems of the options that Serial runs with."""
        hopeless = set(self.each(lambda option: [option] if self.failure("Serial", option) else [], stopped))
        self.suspects |= hopeless
        print(f"{self.jdk} {setting}: {len(stopped)} stop, {len(hopeless)} under Serial too", file=sys.stderr)
        return {self.flag_of[option].stem for option in stopped if option not in hopeless}

    def run(self, known: set[str]) -> list[Run]:
        """`known` are the stems that other JDKs' sweeps found. This sweep adds its own."""
        options = [option for flag in self.flags for option in flag.telling()]
        size = 16 if self.jdk.startswith(("8u", "11.")) else 8  # With no class archive, these are slow to start.
        runs: list[Run] = []
        for collector in collectors_of(self.jdk):
            stopped = self.screen(collector, options, size)
            stems = self.harmed(collector, stopped)
            options = [option for option in options if option not in stopped or not self.failure("Serial", option)]
            larger = f"{collector}+heap"
            grown = self.screen(larger, [option for option in options if option not in stopped], 3 * size)
            stems |= self.harmed(larger, grown)
            if collector == "G1":
                known |= stems
                stems = known
            runs += self.each(functools.partial(self.measure, collector), [f for f in self.flags if f.stem in stems])
            runs += [self.record(larger, option) for option in grown if not self.failure("Serial", option)]
        grown = self.screen("Serial+heap", options, 3 * size)
        self.harmed("Serial+heap", grown)
        return runs + [self.record("Serial+heap", option) for option in grown if not self.failure("Serial", option)]

    def measure(self, collector: str, flag: Flag) -> list[Run]:
        """The flag at rising values, less those that stop Serial too. Empty if none stops the collector."""
        runs: list[Run] = []
        survivors: list[str] = []
        for option in flag.dense():
            if not self.stoppers(collector, [option]):
                survivors.append(option)
                runs.append(self.record(collector, option))
            elif not self.failure("Serial", option):
                runs.append(self.record(collector, option))
                if survivors and float(option.removeprefix(flag.stem)) >= 1000:
                    break  # Larger values fail slowly, and tell no more.
        # Some upper bounds follow the heap.
        for option in reversed(survivors):
            run = self.record(f"{collector}+small", option)
            if "error" not in run or not self.failure("Serial+small", option):
                runs.append(run)
            if "error" not in run:
                break
        return runs if any("error" in run for run in runs) else []

    def record(self, setting: str, option: str) -> Run:
        error = self.failure(setting, option)
        return {"setting": setting, "option": option} | ({"error": error} if error else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--jdk", action="append", help=f"repeatable (default: {', '.join(JDKS)})")
    parser.add_argument("--jobs", type=int, default=4, help="JVMs at a time")
    parser.add_argument("--journal", type=Path, help="a folder that keeps every result, so that a sweep can resume")
    arguments = parser.parse_args()
    suspects: set[str] = set()
    known: set[str] = set()
    RUNS.mkdir(exist_ok=True)
    for jdk in arguments.jdk or JDKS:
        sweep = Sweep(jdk, arguments.jobs, suspects, arguments.journal and arguments.journal / f"{jdk}.jsonl")
        runs = sweep.run(known)
        (RUNS / f"{jdk}.jsonl").write_text("".join(json.dumps(run, separators=(",", ":")) + "\n" for run in runs))
        options = sum(len(flag.telling()) for flag in sweep.flags)
        print(f"{jdk}: {len(sweep.flags)} flags, {options} options, {len(sweep.results)} JVM runs", file=sys.stderr)


if __name__ == "__main__":
    main()
