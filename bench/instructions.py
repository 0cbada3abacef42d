"""The instructions that the benchmark's review takes under callgrind. Unlike a rate, they repeat on a busy machine."""
import contextlib

from harness import REVIEW, Bench, connect, output, print_table, require

REVIEWS = 200


def count(bench: Bench, name: str) -> float:
    profile = bench.scratch / f"{name}.callgrind"
    callgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile}"]
    with bench.server(name, callgrind) as server, contextlib.closing(connect(server.port, server.ca_file)) as client:
        # The first round pays for the handshake and for what is set up once.
        for reviews, then in ((5, "--zero"), (REVIEWS, "--dump")):
            for _ in range(reviews):
                client.request("POST", server.path, REVIEW.read_bytes(), {"Content-Type": "application/json"})
                answer = client.getresponse().read()
                require(name.startswith("empty") or b"Serial" in answer, f"{name} found nothing")
            output("callgrind_control", then, str(server.pid))
    dump = profile.with_name(profile.name + ".1").read_text()
    return int(dump.partition("\ntotals:")[2].split()[0]) / REVIEWS


def measure(bench: Bench) -> None:
    print_table(["server", "instructions a review"],
                [[name, f"{round(count(bench, name), -2):,.0f}"] for name in ("ergoguard", "empty on listener")])
