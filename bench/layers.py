"""`ergoguard inspect` on an image of about 1 GB, against `tar -tz` on its layers, each of which is a real JDK."""
import hashlib
import json
from pathlib import Path
from typing import Any

from harness import Bench, output, prefix, print_table, require

JDKS = ["17.0.18", "21.0.10", "25.0.2"]
OCI = "application/vnd.oci.image"


def put(layout: Path, media_type: str, content: bytes) -> dict[str, Any]:
    digest = hashlib.sha256(content).hexdigest()
    (layout / "blobs/sha256" / digest).write_bytes(content)
    return {"mediaType": f"{OCI}.{media_type}", "digest": f"sha256:{digest}", "size": len(content)}


def write_image(layout: Path) -> list[Path]:
    """Gives the layers."""
    (layout / "blobs/sha256").mkdir(parents=True)
    packed, layers = layout.with_name("layer.tgz"), []
    for version in JDKS:
        output("tar", "-C", prefix(f"openjdk={version}") / "lib/jvm", "-czf", packed,
               f"--transform=s,^\\.,opt/{version},S", ".")
        layers.append(put(layout, "layer.v1.tar+gzip", packed.read_bytes()))
    start = {"Entrypoint": ["/opt/21.0.10/bin/java", "-jar", "/app.jar"]}
    config = put(layout, "config.v1+json",
                 json.dumps({"architecture": "amd64", "os": "linux", "config": start}).encode())
    manifest = json.dumps({"schemaVersion": 2, "config": config, "layers": layers}).encode()
    (layout / "index.json").write_text(json.dumps({"manifests": [put(layout, "manifest.v1+json", manifest)]}))
    (layout / "oci-layout").write_text('{"imageLayoutVersion": "1.0.0"}')
    return [layout / "blobs" / layer["digest"].replace(":", "/") for layer in layers]


def measure(bench: Bench) -> None:
    layers = write_image(bench.scratch / "image")
    tar = bench.best_of_three(["sh", "-ec", 'for layer; do tar -tzvf "$layer"; done', "sh", *layers])
    ours = bench.best_of_three([bench.build / "ergoguard", "inspect", bench.scratch / "image"])
    require(ours.status == 0 and "JDK 21.0.10" in ours.printed, f"inspect printed {ours.printed}")
    unpacked = sum(int(line.split()[2]) for line in tar.printed.splitlines())
    print_table(["GB unpacked", "GB packed", "tar -tz seconds", "inspect seconds", "ratio", "peak MiB"],
                [[f"{unpacked / 1e9:.2f}", f"{sum(layer.stat().st_size for layer in layers) / 1e9:.2f}",
                  f"{tar.seconds:.1f}", f"{ours.seconds:.1f}", f"{ours.seconds / tar.seconds:.2f}",
                  f"{ours.peak_mib:.0f}"]])
