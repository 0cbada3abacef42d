"""A registry and an API server in one, on loopback, that serves any number of requests at once."""
import contextlib
import hashlib
import http.server
import json
import threading
import time


class Upstream(http.server.ThreadingHTTPServer):
    """Each request takes `delay` seconds, and waits while `open` is cleared."""
    request_queue_size = 1024

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.documents, self.requests, self.delay = {}, [], 0
        self.open = threading.Event()
        self.open.set()
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def __exit__(self, *_):
        self.open.set()
        self.shutdown()
        self.server_close()

    def config(self, timeout="25s"):
        return {"lookups": {"timeout": timeout, "cluster": {"enabled": True, "server": f"http://{self.host}"},
                            "images": {"enabled": True, "registries": [f"http://{self.host}"]}}}

    def image(self, repository, **config):
        """A JDK 21 service, unless told otherwise. Returns its reference."""
        defaults = {"Entrypoint": ["java", "-jar", f"/{repository}.jar"], "Env": ["JAVA_VERSION=jdk-21.0.4+7"]}
        blob = json.dumps({"config": defaults | config}).encode()
        digest = "sha256:" + hashlib.sha256(blob).hexdigest()
        self.documents[f"/v2/{repository}/blobs/{digest}"] = blob
        self.documents[f"/v2/{repository}/manifests/21"] = json.dumps({"schemaVersion": 2, "config": {
            "mediaType": "application/vnd.oci.image.config.v1+json", "digest": digest}}).encode()
        return f"{self.host}/{repository}:21"

    def config_map(self, name, data):
        document = {"kind": "ConfigMap", "data": data}
        self.documents[f"/api/v1/namespaces/shop/configmaps/{name}"] = json.dumps(document).encode()
        return name


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.open.wait()
        time.sleep(self.server.delay)
        body = self.server.documents.get(self.path, b"")
        with contextlib.suppress(ConnectionError):
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
