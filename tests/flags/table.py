"""Writes src/jvm/collector_limits.inc from the recorded runs.

    cd tests && python3 -m flags.table
"""
import itertools
import json
import re
from collections import defaultdict
from pathlib import Path

from flags.sweep import RUNS, Run, collectors_of

TABLE = Path(__file__).resolve().parents[2] / "src/jvm/collector_limits.inc"
MODELLED = re.compile(r"-XX:(\+Use\w+GC|\+AggressiveHeap|G1(Max)?NewSizePercent=|GCPauseIntervalMillis=)")
OPTION = re.compile(r"(-Xm.|[^=]*=?)(.*)")
EXACT_AS_DOUBLE = 2**53


def recorded() -> dict[str, list[Run]]:
    return {path.stem: list(map(json.loads, path.read_text().splitlines())) for path in sorted(RUNS.glob("*.jsonl"))}


def is_modelled(stem: str, major: int) -> bool:
    """Whether jvm::predict knows when this stops a collector, also beside other options."""
    if stem == "-XX:G1MaxNewSizePercent=" and major == 8:
        return False  # Only G1 refuses more than 100.
    return bool(MODELLED.fullmatch(stem)) or (stem == "-XX:ConcGCThreads=" and major < 20)


def safe_values(stops: dict[float, bool]) -> str:
    """The span of the values that survived. Where one inside it stopped, the rule is no range, and nothing is safe."""
    survived = [value for value, stopped in stops.items() if not stopped]
    if not survived or any(stopped and min(survived) < value < max(survived) for value, stopped in stops.items()):
        return "kNoSafeValue"
    # A stop at the very end of the type is an overflow. It must not hold -Xms to what the sweep's Pod had room for.
    only_overflows = min((value for value in stops if value > max(survived)), default=0) >= 2**63
    most = EXACT_AS_DOUBLE if only_overflows else min(max(survived), EXACT_AS_DOUBLE)
    return f"{{{max(min(survived), -EXACT_AS_DOUBLE):.16g}, {most:.16g}}}"


def table() -> str:
    stops: dict[tuple[str, str], dict[int, dict[float, bool]]] = defaultdict(lambda: defaultdict(dict))
    swept: dict[str, set[int]] = defaultdict(set)
    for jdk, runs in recorded().items():
        major = int(re.split("[.u]", jdk)[0])
        for collector in ["Serial", *collectors_of(jdk)]:
            swept[collector].add(major)
        for run in runs:
            collector = run["setting"].partition("+")[0]
            stem, text = OPTION.findall(run["option"])[0]
            if not is_modelled(stem, major):
                values, value = stops[stem, collector][major], float(text or 0)
                values[value] = values.get(value, False) or "error" in run
    lines = ["// Written by tests/flags/table.py from what real JVMs did. Do not edit."]
    for (stem, collector), by_major in sorted(stops.items()):
        majors = sorted(swept[collector])
        for safe, alike in itertools.groupby(majors, lambda major: major in by_major and safe_values(by_major[major])):
            group = list(alike)
            first = max((major + 1 for major in majors if major < group[0]), default=0)
            last = min((major - 1 for major in majors if major > group[-1]), default="kAllLater")
            if safe:
                lines.append(f'{{"{stem}", Collector::{collector}, {first}, {last}, {safe}}},')
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TABLE.write_text(table())
