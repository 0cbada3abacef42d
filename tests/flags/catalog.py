"""A JDK's own list of flags, and the values at which to try each."""
import dataclasses
import functools
import random
import re
from pathlib import Path

from oracle.jvm_in_pod import Case, run_in_pod

POD: Case = {"cpuLimitMillis": 1000, "memoryLimitBytes": 1 << 30}
UNLOCK = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"]

# These wait, listen, call out, run commands, raise priorities, write outside the working folder, or are the sweep's
# own. Text flags are mostly paths and commands, so only those in TEXTS are tried.
SKIPPED = re.compile(
    r"PauseAt\w+|ShowMessageBoxOnError|SelfDestructTimer|ManagementServer|StartAttachListener|TransmitErrorReport"
    r"|UseOSErrorReporting|Az[A-Z]\w+|\w*CRS\w*|FlightRecorder|BootstrapJVMCI|ThreadPriorityPolicy|UseCritical\w+"
    r"|\w*DumpSharedSpaces|RecordDynamicDumpInfo|AutoCreateSharedArchive|DumpPerfMapAtExit|LogCompilation|UseSHM"
    r"|PerfDisableSharedMem|SuppressFatalErrorMessage|Unlock\w+")
TEXTS = {"NativeMemoryTracking": ["summary", "detail"], "G1LogLevel": ["finest"], "VerifyGCType": ["full"],
         "ShenandoahGCMode": ["passive"], "CompilationMode": ["quick-only"]}
# Spellings that JVMs take and do not list, with the flag that each sets.
UNLISTED = {"-Xmx": "MaxHeapSize", "-Xms": "InitialHeapSize", "-Xmn": "NewSize",
            "-XX:G1MarkStackSize=": "MarkStackSize", "-XX:CMSMarkStackSize=": "MarkStackSize",
            "-XX:CMSMarkStackSizeMax=": "MarkStackSizeMax", "-XX:ParallelMarkingThreads=": "ConcGCThreads",
            "-XX:ParallelCMSThreads=": "ConcGCThreads"}
TYPE_RANGES: dict[str, tuple[float, float]] = {
    "int": (-2**31, 2**31 - 1), "uint": (0, 2**32 - 1), "intx": (-2**63, 2**63 - 1), "double": (0, 2**32)}
FLAG_LINE = re.compile(r"^ *(\w+) (\w+) +:?= (\S*) .*?\{(.*)$", re.M)
RANGE_LINE = re.compile(r"^ *\w+ (\w+) +\[ *(\S+) +\.\.\. +(\S+) *\]", re.M)


@dataclasses.dataclass(frozen=True)
class Flag:
    stem: str  # An option is the stem and a value: "-XX:NewRatio=", "-Xmx", or all of a flipped switch.
    type: str
    default: float = 0
    least: float = 0
    most: float = 0
    texts: tuple[str, ...] = ()
    unlock: tuple[str, ...] = ()

    def spelled(self, values: list[float]) -> list[str]:
        """Those of the values that are in range, as options. A switch or a text has its own."""
        if self.texts:
            return [self.stem + text for text in self.texts]
        kept = sorted({value for value in values if self.least <= value <= self.most})
        return list(dict.fromkeys(self.stem + (f"{v:.6f}" if self.type == "double" else str(int(v))) for v in kept))

    def telling(self) -> list[str]:
        """Enough values to find out whether the flag matters. The odd ones catch a demand for a power of two."""
        return self.spelled([self.least, 0, 1, 3, 2 * self.default + 1, 1000, 1 << 22, 1 << 30, self.most])

    def dense(self) -> list[str]:
        """Enough values to tell which range is safe. They include the telling ones."""
        ladder = [-1, 0, 1, 2, 3, 10, 30, 50, 100, 1000, *(1 << bits for bits in (13, 16, 20, 22, 23, 25, 28, 30, 32))]
        near = [self.default // 2, self.default, self.default + 1, 2 * self.default, 2 * self.default + 1]
        return self.spelled([self.least, *ladder, *near, 1 << 36, self.most])


def number(text: str) -> float:
    return float(text) if "." in text else int(text)


@functools.cache
def flags_of(java: Path) -> tuple[Flag, ...]:
    """Product, diagnostic and experimental flags, less those that are SKIPPED. JDK 8 prints no ranges."""
    def printed(what: str) -> str:
        return run_in_pod([java, *UNLOCK, "-XX:+PerfDisableSharedMem", f"-XX:+{what}", "-version"], POD).stdout

    ranges = {name: (number(least), number(most))
              for name, least, most in RANGE_LINE.findall(printed("PrintFlagsRanges"))}
    flags = {}
    for name, (kind, default, tags) in {m[1]: (m[0], m[2], m[3])
                                        for m in FLAG_LINE.findall(printed("PrintFlagsFinal"))}.items():
        unlock = tuple(option for option, tag in zip(UNLOCK, ("diagnostic", "experimental")) if tag in tags)
        if SKIPPED.fullmatch(name) or (kind.startswith("ccstr") and name not in TEXTS):
            continue
        if kind == "bool":
            flags[name] = Flag(f"-XX:{'-' if default == 'true' else '+'}{name}", kind, texts=("",), unlock=unlock)
        elif name in TEXTS:
            flags[name] = Flag(f"-XX:{name}=", kind, texts=tuple(TEXTS[name]), unlock=unlock)
        else:
            least, most = ranges.get(name, TYPE_RANGES.get(kind, (0, 2**64 - 1)))
            most = min(most, 2**32) if kind == "double" else most
            flags[name] = Flag(f"-XX:{name}=", kind, number(default), max(least, -2**63), most, unlock=unlock)
    return (*flags.values(), *(dataclasses.replace(flags[name], stem=stem) for stem, name in UNLISTED.items()))


def random_option(rng: random.Random, java: Path) -> list[str]:
    """Any flag of this JDK at a value that a person might give it, after the option that unlocks it if it needs one.

    The JVM may well refuse the value under every collector.
    """
    flag = rng.choice(flags_of(java))
    values = [0, 1, 2, 10, 50, 100, flag.default // 2, flag.default, 2 * flag.default, 4 * flag.default]
    return [*flag.unlock, rng.choice(flag.spelled(values) or flag.telling())]
