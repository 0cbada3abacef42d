"""A real Prometheus on loopback."""
import contextlib
import json
import subprocess
import urllib.parse
import urllib.request

from support.server import free_ports
from support.tools import tool
from support.waiting import wait_for


class Prometheus:
    def __init__(self, directory, jobs):
        """`jobs` are scrape configs."""
        self.url = f"http://127.0.0.1:{free_ports(1)[0]}"
        config = directory / "prometheus.yml"
        config.write_text(json.dumps({"global": {"scrape_interval": "1s", "scrape_timeout": "1s"},
                                      "scrape_configs": jobs}))
        self._process = subprocess.Popen(
            [tool("prometheus") / "bin/prometheus", f"--config.file={config}", f"--storage.tsdb.path={directory}/data",
             f"--web.listen-address={self.url.removeprefix('http://')}"], stderr=subprocess.DEVNULL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def wait_for(self, query):
        def answered():
            with contextlib.suppress(OSError):
                with urllib.request.urlopen(f"{self.url}/api/v1/query?query={urllib.parse.quote(query)}") as answer:
                    return json.load(answer)["data"]["result"]

        return wait_for(answered, query, seconds=300)


def job(address, **labels):
    return {"job_name": address, "static_configs": [{"targets": [address], "labels": labels}]}
