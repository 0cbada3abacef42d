"""Whether a patch did harm, by running the container with it and, where that leaves doubt, without it."""
import copy
import re
from dataclasses import dataclass

from pods import container, kubelet, parts
from pods.sample import Manifest, Sample

HEAP_OPTION = re.compile(r"-Xmx|-XX:(MaxHeapSize|(Default)?MaxRAM|MinRAM|ErgoHeapSizeLimit)")
SMALL_HEAP = 125 << 20  # The two Min shares decide a heap only below this.
COLLECTOR_OPTION = re.compile(r"-XX:\+Use(\w+)GC\b")
MARK = re.compile(r"kept\.[\w.]+")
G1_REGION = 8 << 20  # Collectors round a heap differently, by up to this much.


@dataclass
class Harm:
    what: str
    unseen: str = ""  # Its cause, where no manifest could have shown it.


def all_text(sample: Sample) -> str:
    """Whatever could give the main JVM an option."""
    command = " ".join(kubelet.command(sample, sample.container))
    env = sample.image.env | kubelet.variables(sample, sample.container)
    text = " ".join([command, *env.values(), *sample.config_maps.get("conf", {}).values()])
    return " ".join([text, *(code for path, code in sample.image.files.items() if path in text)])


def harm_to_command(sample: Sample, patched: Manifest) -> str:
    after = container.run(sample, patched)
    text = all_text(sample)
    if after.clean and after.main and not HEAP_OPTION.search(text) and set(MARK.findall(text)) <= after.main.marks \
            and set(COLLECTOR_OPTION.findall(text)) <= {after.main.gc}:
        return ""
    before = container.run(sample, sample.container)
    if not before.succeeded or not before.main:
        return ""
    if not after.succeeded or not after.main or len(after.jvms) < len(before.jvms):
        return f"it no longer starts: {after.complaints}"
    if lost := before.main.marks - after.main.marks:
        return f"it lost the options of {sorted(lost)}"
    if before.main.gc != after.main.gc and before.main.gc != "Serial":
        return f"{before.main.gc} became {after.main.gc}"
    named = before.main.named
    if before.main.gc != after.main.gc and "UseSerialGC" in named:
        return f"the Serial that it named became {after.main.gc}"
    growth = after.main.max_heap_bytes - before.main.max_heap_bytes
    shares = {"MaxRAMPercentage", "MaxRAMFraction"}
    if before.main.max_heap_bytes < SMALL_HEAP:
        shares |= {"MinRAMPercentage", "MinRAMFraction"}
    if growth < -G1_REGION or (growth > G1_REGION and named & shares):
        return f"its heap went from {before.main.max_heap_bytes >> 20}Mi to {after.main.max_heap_bytes >> 20}Mi"
    return ""


def harm_in(sample: Sample, patched: Manifest) -> str:
    for handler in kubelet.handlers(patched):
        after = container.run(sample, patched, handler)
        if not after.clean and container.run(sample, sample.container, handler).clean:
            return f"{handler} fails: {after.complaints}"
    return harm_to_command(sample, patched)


def kept_only(text: str, kept: list[str]) -> str:
    return re.sub(r"-(XX:|Xm|Dpad|Dp=)\S+", lambda option: option[0] if option[0] in kept else "", text)


def examine(sample: Sample, patched: Manifest, mode: str, looked_up: bool) -> Harm | None:
    """Harm counts as unseen only if it goes away with something out of sight, and that no mode claims to yield to.

    Collectors and heap sizes are never such a thing, except that `inject` trusts an image to name no collector.
    """
    what = harm_in(sample, patched)
    if not what:
        return None
    tamed = copy.deepcopy(sample)
    if not looked_up and tamed.image.env.pop("JAVA_TOOL_OPTIONS", "") and not harm_in(tamed, patched):
        return Harm(what, "the JAVA_TOOL_OPTIONS of an image that was not looked up")

    if script := tamed.config_maps.get("conf", {}).get("run.sh"):
        for step in parts.STEPS:
            if "-version 2>&1" in step or "JAVA_TOOL_OPTIONS:-" in step or '-z "$JAVA_TOOL_OPTIONS"' in step:
                tamed.config_maps["conf"]["run.sh"] = tamed.config_maps["conf"]["run.sh"].replace(step, "true")
        if script != tamed.config_maps["conf"]["run.sh"] and not harm_in(tamed, patched):
            return Harm(what, "an unread script that reads java -version, or tests JAVA_TOOL_OPTIONS")

    yielded_to = parts.COLLECTORS + parts.HEAPS
    for data in [*tamed.secrets.values(), *tamed.config_maps.values()]:
        data |= {key: kept_only(value, yielded_to) for key, value in data.items()}
    if tamed.secrets | tamed.config_maps and not harm_in(tamed, patched):
        return Harm(what, "a tuning flag or a long value in a Secret or an unread ConfigMap")

    # A fraction loses to a percentage wherever it stands.
    in_image = [option for option in (parts.HEAPS if mode == "inject" else yielded_to) if "Fraction" not in option]
    image = tamed.image
    image.files = {path: kept_only(code, in_image + (parts.COLLECTORS if "start" not in path else []))
                   for path, code in image.files.items()}
    if not looked_up:
        image.env = {name: kept_only(value, in_image) for name, value in image.env.items()}
        image.entrypoint = [kept for word in image.entrypoint if (kept := kept_only(word, in_image))]
    return Harm(what, "" if harm_in(tamed, patched) else "an option in a part of the image that was not read")
