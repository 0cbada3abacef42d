"""Following a remedy, as it is written, clears its finding and raises no other warning or error."""
import copy
import json
import re
import subprocess
from collections import Counter

from pods.generator import Mix, samples
from pods.sample import as_list
from support.tools import ERGOGUARD

# Their remedies name exact edits. The others ask for a choice, such as which of two options to remove.
RULES = {"serial-fallback", "heap-exceeds-limit", "heap-headroom", "memory-overcommitted", "heap-over-request",
         "default-heap", "container-unaware", "cpu-shares"}
FLAGS = r"-X\S+(?: -X\S+)*"


def judge(variants):
    """The findings of each Pod's first container."""
    manifests = []
    for index, sample in enumerate(variants):
        for manifest in copy.deepcopy(sample.manifests()):
            manifest["metadata"]["namespace"] = str(index)
            manifests.append(manifest)
    run = subprocess.run([ERGOGUARD, "check", "-", "-o", "json"], input=json.dumps(as_list(manifests)),
                         capture_output=True, text=True)
    report = json.loads(run.stdout)
    assert report["errors"] == []
    return [entry["findings"] for entry in report["containers"] if entry["container"] == "app"]


def rewrite(sample, pattern, replacement):
    text, count = re.subn(pattern, replacement, json.dumps([sample.container, sample.config_maps]))
    container, sample.config_maps = json.loads(text)
    sample.pod["spec"]["containers"][0] = container
    return count > 0


def add(sample, flags, variable):
    env = sample.container["env"]
    entry = next((entry for entry in env if entry["name"] == variable), None)
    if entry is None:
        env.append({"name": variable, "value": flags})
    elif "value" in entry:
        entry["value"] += " " + flags
    if entry and len(entry.get("value", "").split()) > 60:
        return False  # JDK 8 reads only 64 options, and the remedy does not count them.
    # Otherwise the edit belongs in a Secret or a ConfigMap, which a new entry would hide.
    return " " not in variable and ("value" in entry if entry else "envFrom" not in sample.container)


def resize(sample, kind, size):
    resources = sample.container["resources"]
    limits = resources.get("limits") or sample.pod["spec"]["resources"]["limits"]
    (limits if kind == "limit" else resources["requests"])["memory"] = limits["memory"] if size == "the limit" else size
    return True


def follow(sample, step):
    """Whether the step could be made on this manifest."""
    if first := re.fullmatch(r"remove (-X\S+(?: and -X\S+)*), then (.+)", step):
        dropped = [rewrite(sample, re.escape(option) + r"(?![\w.])", "-Dgone") for option in first[1].split(" and ")]
        return all(dropped) and follow(sample, first[2])
    if both := re.fullmatch(r"(.+) and (raise the limit to \S+)", step):
        return follow(sample, both[1]) and follow(sample, both[2])
    if match := re.fullmatch(rf"set ({FLAGS}) in (.+)", step):
        return add(sample, *match.groups())
    if match := re.fullmatch(r"replace (\S+) with (\S+)", step):
        return rewrite(sample, re.escape(match[1]) + r"(?![\w.])", match[2])
    if match := re.fullmatch(r"raise the (limit|request) to (\d+[MG]i|the limit)", step):
        return resize(sample, *match.groups())
    if match := re.fullmatch(r"lower the (maximum and the initial )?heap to (\d+)([MG])i", step):
        return rewrite(sample, rf"(-Xm[x{'s' * bool(match[1])}])\d+\w?", rf"\g<1>{match[2]}{match[3].lower()}")
    return False


def grave(findings):
    return {finding["rule"] for finding in findings if finding["severity"] != "info"}


def test_a_remedy_clears_its_finding_and_raises_no_other():
    pods = samples(seed=11, count=1500, mix=Mix(mistakes=0))
    trials = []
    for sample, findings in zip(pods, judge(pods), strict=True):
        for finding in (finding for finding in findings if finding["rule"] in RULES):
            for step in finding["remedy"].split("; ")[0].split(", or "):
                if follow(cured := copy.deepcopy(sample), step):
                    trials.append((cured, finding["rule"], step, findings))

    faults = []
    for (cured, rule, step, before), after in zip(trials, judge([trial[0] for trial in trials]), strict=True):
        if rule in {finding["rule"] for finding in after} or grave(after) - grave(before):
            faults.append((rule, step, [finding["message"] for finding in after if finding["severity"] != "info"],
                           cured.pod["metadata"]["name"]))
    assert not faults, f"{len(faults)} of {len(trials)}\n" + "\n".join(map(str, faults[:12]))
    tried = Counter(trial[1] for trial in trials)
    assert tried.keys() == RULES and min(tried.values()) >= 3, tried
