"""`ergoguard audit` on a real API server against `kubectl get`, and on that server's pages replayed at a larger scale.

No two Pods share an owner, so each is judged by itself. That is the worst case.
"""
import contextlib
import http.server
import json
import os
import threading
import time
import urllib.parse
from collections.abc import Iterator

from apiserver import Api, control_plane
from harness import REVIEW, Bench, Run, output, print_table, require, tool

PODS, NAMESPACES, PAGE = 10_000, 50, 500
KINDS = "namespaces,nodes,limitranges,deploy,statefulsets,daemonsets,replicasets,cronjobs,jobs,rc,pods"


def create_pods(api: Api) -> None:
    template = json.loads(REVIEW.read_text())["request"]["object"]["spec"]["template"]
    for team in range(NAMESPACES):
        api.create("/api/v1/namespaces", {"metadata": {"name": f"team-{team}"}})
    time.sleep(10)  # A controller gives each its service account.
    for index in range(PODS):
        template["metadata"]["name"] = f"service-{index}"
        api.create(f"/api/v1/namespaces/team-{index % NAMESPACES}/pods", template)


@contextlib.contextmanager
def replaying(page: str, pods: int) -> Iterator[int]:
    """Serves the page again and again, with other names. Yields the port."""
    items = json.dumps(json.loads(page)["items"])

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urllib.parse.urlsplit(self.path)
            number = int(urllib.parse.parse_qs(url.query).get("continue", ["1"])[0])
            token = str(number + 1) if number * PAGE < pods else ""
            renamed = items.replace('"service-', f'"service-{number}-')
            self.send_response_only(200)
            self.end_headers()
            listed = f'{{"metadata": {{"continue": "{token}"}}, "items": {renamed}}}'
            self.wfile.write(listed.encode() if url.path == "/api/v1/pods" else b"{}")

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def row(source: str, program: str, pods: int, run: Run) -> list[str]:
    require(program.startswith("kubectl") or f" {pods} JVMs" in run.printed, f"{program} printed {run.printed[:500]}")
    return [source, program, f"{pods:,}", f"{run.seconds:.1f}", f"{run.peak_mib:.0f}"]


def measure(bench: Bench) -> None:
    kubectl, ergoguard = tool("kubectl", "kubernetes-client"), bench.build / "ergoguard"
    kubeconfig = bench.scratch / "control-plane/kubeconfig"
    env = {"KUBECONFIG": str(kubeconfig), "KUBECACHEDIR": str(bench.scratch / "kubectl"),
           "PATH": f"{kubectl.parent}:{os.environ['PATH']}"}
    with control_plane(bench) as api:
        create_pods(api)
        rows = [row("API server", f"kubectl get -o {form}", PODS,
                    bench.best_of_three([kubectl, "get", KINDS, "--all-namespaces", "--output", form], env))
                for form in ("json", "name")]
        rows.append(row("API server", "audit", PODS, bench.best_of_three([ergoguard, "audit"], env)))
        page = output(kubectl, "--kubeconfig", kubeconfig, "get", "--raw", f"/api/v1/pods?limit={PAGE}")
    config = bench.scratch / "replay.json"
    for pods in (15_000, 150_000):
        with replaying(page, pods) as port:
            cluster = {"server": f"http://127.0.0.1:{port}", "tokenFile": str(config)}
            config.write_text(json.dumps({"lookups": {"cluster": cluster}}))
            rows.append(row("replayed", "audit", pods,
                            bench.timed([ergoguard, "audit", "--config", config], {"KUBECONFIG": ""})))
    print_table(["source", "program", "Pods", "seconds", "peak MiB"], rows)
