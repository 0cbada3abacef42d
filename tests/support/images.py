"""Packs images without a container engine."""
import gzip
import hashlib
import io
import json
import subprocess
import tarfile

from support.registry import OCI, describe

JDK = {"opt/jdk/release": 'IMPLEMENTOR="Acme"\nJAVA_VERSION="21.0.10"\n', "opt/jdk/bin/java": "#!\0"}
ENV = ["PATH=/opt/jdk/bin:/usr/bin:/bin", "JAVA_HOME=/opt/jdk"]
COMPRESSORS = {"plain": bytes, "gzip": gzip.compress,
               "zstd": lambda data: subprocess.run(["zstd", "-q"], input=data, capture_output=True, check=True).stdout}


class Symlink(str):
    pass


class HardLink(str):
    pass


def tar(files):
    """From {path: content}. A file that begins with #! is executable."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, (Symlink, HardLink)):
                entry.type = tarfile.SYMTYPE if isinstance(content, Symlink) else tarfile.LNKTYPE
                entry.linkname, content = content, b""
            content = content.encode() if isinstance(content, str) else content
            entry.size, entry.mode = len(content), 0o755 if content.startswith(b"#!") else 0o644
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def config_document(config, layers):
    ids = ["sha256:" + hashlib.sha256(layer).hexdigest() for layer in layers]
    return json.dumps({"architecture": "amd64", "os": "linux", "config": config,
                       "rootfs": {"type": "layers", "diff_ids": ids}}).encode()


def saved(configs, layers):
    """A tar as from `docker save`, of the images {name: config}, which all have these layers."""
    files = {f"{index}/layer.tar": layer for index, layer in enumerate(layers)}
    manifest = [{"Config": f"{index}.json", "RepoTags": [name], "Layers": list(files)}
                for index, name in enumerate(configs)]
    files |= {f"{index}.json": config_document(config, layers) for index, config in enumerate(configs.values())}
    return tar(files | {"manifest.json": json.dumps(manifest)})


def layout(name, config, layers, compression="gzip"):
    """The files of an OCI layout."""
    files = {"oci-layout": '{"imageLayoutVersion": "1.0.0"}'}

    def put(media_type, content):
        descriptor = describe(media_type, content)
        files["blobs/" + descriptor["digest"].replace(":", "/")] = content
        return descriptor

    manifest = {"schemaVersion": 2, "config": put(OCI["config"], config_document(config, layers)),
                "layers": [put(OCI["layer"], COMPRESSORS[compression](layer)) for layer in layers]}
    entry = put(OCI["manifest"], json.dumps(manifest).encode())
    entry["annotations"] = {"org.opencontainers.image.ref.name": name}
    return files | {"index.json": json.dumps({"schemaVersion": 2, "manifests": [entry]})}
