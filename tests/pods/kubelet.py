"""What the kubelet and the runtime make of a container's spec: its variables and its command."""
import re

from pods.sample import Manifest, Objects, Sample


def expand(text: str, variables: dict[str, str]) -> str:
    """One pass: $$ is a dollar, and a reference to no variable stays."""
    return re.sub(r"\$\$|\$\(([^)]*)\)", lambda found: "$" if found[1] is None else variables.get(found[1], found[0]),
                  text)


def variables(sample: Sample, container: Manifest) -> dict[str, str]:
    """Without the image's own, which no reference can name."""
    stores: dict[str, Objects] = {"secret": sample.secrets, "configMap": sample.config_maps}
    defined: dict[str, str] = {}
    for source in container.get("envFrom", []):
        kind = "secret" if "secretRef" in source else "configMap"
        data = stores[kind][source[kind + "Ref"]["name"]]
        defined |= {source.get("prefix", "") + key: value for key, value in data.items()}
    for entry in container.get("env", []):
        if "valueFrom" not in entry:
            defined[entry["name"]] = expand(entry.get("value", ""), defined)
            continue
        (kind, reference), = entry["valueFrom"].items()
        data = stores[kind.removesuffix("KeyRef")][reference["name"]]
        if reference["key"] in data or not reference.get("optional"):
            defined[entry["name"]] = data[reference["key"]]
    return defined


def command(sample: Sample, container: Manifest) -> list[str]:
    defined = variables(sample, container)
    own, args = ([expand(word, defined) for word in container.get(key, [])] for key in ("command", "args"))
    return (own or sample.image.entrypoint) + args


def handlers(container: Manifest) -> list[list[str]]:
    """The commands of its probes and hooks."""
    probes = [value for key, value in container.items() if key.endswith("Probe")]
    return [handler["exec"]["command"] for handler in [*probes, *container.get("lifecycle", {}).values()]]
