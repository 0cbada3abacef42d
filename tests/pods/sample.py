"""A Pod together with what only its node would know: the image's contents, and the values of Secrets and ConfigMaps."""
from dataclasses import dataclass, field
from typing import Any

Manifest = dict[str, Any]
Objects = dict[str, dict[str, str]]  # The data of each, by name.

# Every path in a container begins with this, so that a test can move the whole tree.
APP = "/app/"


@dataclass
class Image:
    name: str
    jdk: str | None  # None for a product, or no JVM at all, which a test cannot run.
    env: dict[str, str] = field(default_factory=dict)
    entrypoint: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # Shell scripts, by path.

    def config(self) -> Manifest:
        """As a registry would give it."""
        return {"Env": [f"{name}={value}" for name, value in self.env.items()], "Entrypoint": self.entrypoint}


@dataclass
class Sample:
    pod: Manifest  # In a namespace of its own. Its first container is the one that the rest describes.
    image: Image
    config_maps: Objects = field(default_factory=dict)
    secrets: Objects = field(default_factory=dict)

    @property
    def container(self) -> Manifest:
        container: Manifest = self.pod["spec"]["containers"][0]
        return container

    def manifests(self) -> list[Manifest]:
        """The Pod and its ConfigMaps, as a repository would hold them."""
        namespace = self.pod["metadata"]["namespace"]
        return [self.pod, *({"apiVersion": "v1", "kind": "ConfigMap", "data": data,
                             "metadata": {"name": name, "namespace": namespace}}
                            for name, data in self.config_maps.items())]


def as_list(manifests: list[Manifest]) -> Manifest:
    """One document, so that one run of the binary judges them all."""
    return {"apiVersion": "v1", "kind": "List", "items": manifests}
