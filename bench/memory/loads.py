"""One short round of load for each protocol. Each raises OSError on an answer that is not a success."""
import contextlib
import http.client
import json
import socket
import struct
import subprocess
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HOST, PORT = "127.0.0.1", 18080
CLIENTS = 32
TIMEOUT_SECONDS = 120  # Also ends the wait of a client that came before the service could answer.


def expect(success: bool, answer: object) -> None:
    if not success:
        raise OSError(f"the service answered {answer!r:.500}")


def fetch(path: str, body: str | None = None) -> bytes:
    with contextlib.closing(http.client.HTTPConnection(HOST, PORT, timeout=TIMEOUT_SECONDS)) as connection:
        connection.request("GET" if body is None else "POST", path, body,
                           {"Content-Type": "application/json", "X-Trino-User": "bench"})
        response = connection.getresponse()
        answer = response.read()
    expect(response.status < 300, answer)
    return answer


def wrk(seconds: int = 1, connections: int = 64) -> str:
    fetch("/")
    report = subprocess.check_output(["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=60s", "--latency",
                                      f"http://{HOST}:{PORT}/"], text=True)
    expect("Non-2xx" not in report, report)
    return report


@contextlib.contextmanager
def clients() -> Iterator[list[socket.socket]]:
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(socket.create_connection((HOST, PORT), TIMEOUT_SECONDS)) for _ in range(CLIENTS)]


def read_until(client: socket.socket, end: bytes) -> bytes:
    answer = bytearray()
    while end not in answer[-4096:]:
        chunk = client.recv(1 << 16)
        expect(bool(chunk), answer)
        answer += chunk
    return bytes(answer)


def sized(data: bytes) -> bytes:
    return struct.pack(">i", len(data)) + data


def zookeeper() -> None:
    """Each session makes an ephemeral node, writes and reads it, and closes."""
    with clients() as sessions:
        for session in sessions:
            path = sized(f"/{uuid.uuid4()}".encode())
            anyone = struct.pack(">ii", 1, 31) + sized(b"world") + sized(b"anyone")
            create = struct.pack(">ii", 1, 1) + path + sized(b"") + anyone + struct.pack(">i", 1)
            write = struct.pack(">ii", 2, 5) + path + sized(b"x" * 200) + struct.pack(">i", -1)
            read = struct.pack(">ii", 3, 4) + path + b"\0"
            session.sendall(sized(struct.pack(">iqiq", 0, 0, 30000, 0) + sized(bytes(16))))
            expect(bool(session.recv(1024)), "nothing")
            session.sendall(sized(create) + (sized(write) + sized(read) * 4) * 40 + sized(struct.pack(">ii", 4, -11)))
        for session in sessions:
            with session.makefile("rb") as stream:
                expect(b"x" * 200 in stream.read(), "without the data")


def stomp() -> None:
    """Each client sends persistent messages to a queue of its own, and takes them back."""
    with clients() as sessions:
        for number, session in enumerate(sessions):
            send = f"SEND\ndestination:/queue/q{number}\npersistent:true\ntransaction:t\n\n"
            session.sendall((f"CONNECT\n\n\0SUBSCRIBE\ndestination:/queue/q{number}\n\n\0BEGIN\ntransaction:t\n\n\0"
                             + f"{send}{'x' * 500}\0" * 50 + f"{send}last\0COMMIT\ntransaction:t\n\n\0").encode())
        for session in sessions:
            read_until(session, b"last\0")


def postgres() -> None:
    """Each client fills a table, joins it and drops it."""
    ready = b"Z\0\0\0\5I"

    def message(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack(">i", len(body) + 4) + body

    with clients() as sessions:
        for session in sessions:
            session.sendall(message(b"", b"\0\3\0\0user\0sa\0database\0shop\0\0") + message(b"p", b"sa\0"))
            read_until(session, ready)
        for session in sessions:
            table = "t" + uuid.uuid4().hex
            session.sendall(message(b"Q", (
                f"create table {table}(id int primary key, name text);"
                f"insert into {table} select n, 'n' || n from system_range(1, 100) as numbers(n);"
                f"update {table} set name = upper(name) where mod(id, 3) = 0;"
                f"select a.name, count(*) from {table} a join {table} b on b.id = a.id / 2 group by a.name;"
                f"drop table {table}\0").encode()))
        for session in sessions:
            answer = read_until(session, ready)
            expect(b"SERROR" not in answer, answer[-400:])


def trino() -> None:
    for query in ("select returnflag, sum(quantity), avg(discount) from tpch.tiny.lineitem group by 1 order by 1",
                  "select c.name, sum(totalprice) from tpch.tiny.orders join tpch.tiny.customer c using (custkey) "
                  "group by 1 order by 2 desc limit 10"):
        answer: dict[str, Any] = json.loads(fetch("/v1/statement", query))
        while "nextUri" in answer:
            answer = json.loads(fetch(answer["nextUri"].partition(str(PORT))[2]))
        expect("error" not in answer, answer.get("error"))


def opensearch() -> None:
    documents = (json.dumps({"user": f"u{n % 50}", "price": n, "text": f"order {uuid.uuid4()}"}) for n in range(500))
    answer = json.loads(fetch("/orders/_bulk?refresh=true", "".join(f'{{"index":{{}}}}\n{d}\n' for d in documents)))
    expect(not answer["errors"], answer)
    for _ in range(5):
        fetch("/orders/_search", json.dumps({"query": {"match": {"text": "order"}},
                                             "aggs": {"users": {"terms": {"field": "user.keyword"}}}}))


def own_work(sign: bytes) -> None:
    """For a job that needs no client, and writes `sign` to its log once it works."""
    time.sleep(0.5)
    expect(sign in Path("log").read_bytes(), "nothing yet")
