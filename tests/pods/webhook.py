"""Reviews of Pods, sent straight to a running `ergoguard serve` over one connection."""
import base64
import http.client
import json
import ssl
from pathlib import Path

import jsonpatch  # type: ignore[import]

from pods.sample import Manifest


class Client:
    def __init__(self, port: int, ca_file: Path) -> None:
        self.link = http.client.HTTPSConnection("127.0.0.1", port, context=ssl.create_default_context(cafile=ca_file))

    def review(self, route: str, pod: Manifest) -> Manifest:
        """The response to the Pod's creation."""
        request = {"uid": "1", "operation": "CREATE", "kind": {"group": "", "version": "v1", "kind": "Pod"},
                   "resource": {"group": "", "version": "v1", "resource": "pods"},
                   "namespace": pod["metadata"]["namespace"], "object": pod}
        review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
        self.link.request("POST", route, json.dumps(review).encode(), {"Content-Type": "application/json"})
        response: Manifest = json.load(self.link.getresponse())["response"]
        return response

    def mutate(self, mode: str, pod: Manifest) -> Manifest:
        response = self.review(f"/mutate/{mode}", pod)
        assert response["allowed"]
        return patched(pod, response)


def patched(pod: Manifest, response: Manifest) -> Manifest:
    patch = json.loads(base64.b64decode(response["patch"])) if "patch" in response else []
    result: Manifest = jsonpatch.apply_patch(pod, patch)
    return result


def injected(pod: Manifest) -> dict[str, str]:
    """The flags that the Pod's record names, by container."""
    records = pod["metadata"]["annotations"].get("ergoguard.io/injected", "")
    return {name: flags for name, _, flags in (record.partition(": ") for record in records.split("; ")) if flags}
