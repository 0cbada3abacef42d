"""How the time of one review grows with its containers and env entries."""
import json
from collections.abc import Callable
from typing import Any

from harness import Bench, print_table, require

Containers = list[dict[str, Any]]


def jvm(name: str, env: list[dict[str, str]]) -> dict[str, Any]:
    return {"name": name, "image": "eclipse-temurin:21-jre", "command": ["java", "-jar", "app.jar"], "env": env,
            "resources": {"limits": {"cpu": "1", "memory": "1Gi"}}}


def containers(count: int) -> Containers:
    return [jvm(f"app-{index}", []) for index in range(count)]


def env_entries(count: int) -> Containers:
    return [jvm("app", [{"name": f"V{index}", "value": "$(V0)" if index else "x"} for index in range(count)])]


def review(created: Containers) -> bytes:
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "large"}, "spec": {"containers": created}}
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
                       "request": {"uid": "1", "operation": "CREATE", "object": pod}}).encode()


def measure(bench: Bench) -> None:
    cases: list[tuple[str, Callable[[int], Containers], int]] = [("JVM containers", containers, 50),
                                                                 ("env entries", env_entries, 100)]
    rows = []
    with bench.server("ergoguard") as server:
        for what, make, least in cases:
            for path in ("/validate", "/mutate"):
                times = []
                for count in (least, least * 10, least * 100):
                    runs = [server.review(review(make(count)), path) for _ in range(7)]
                    audit = runs[0][0]["auditAnnotations"]
                    require("findings" in audit or "injected" in audit, f"{count} {what} were not judged: {audit}")
                    times.append(min(seconds for _, seconds in runs) * 1e3)
                rows.append([f"{least} {what}", f"`{path}`", *(f"{time:.1f}" for time in times)])
    print_table(["n", "route", "ms at n", "at 10 n", "at 100 n"], rows)
