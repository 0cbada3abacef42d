"""The heavy products. Each is one node on loopback, which looks for no other and reports to nobody."""
from collections.abc import Mapping

import loads
from install import compiled, conda
from loads import HOST, PORT
from pod import Service
from services import OPEN_JDK


def lines(settings: Mapping[str, object], separator: str) -> str:
    return "".join(f"{key}{separator}{value}\n" for key, value in settings.items())


def trino() -> Service:
    home = conda("trino-server=434") / "opt/trino-server"
    config = {"node.environment": "bench", "node.bind-ip": HOST, "node.internal-address": HOST,
              "http-server.http.port": PORT, "http-server.log.enabled": "false",
              "discovery.uri": f"http://{HOST}:{PORT}", "tracing.enabled": "false"}
    return Service(sorted(home.glob("lib/*.jar")),
                   ["-Dfile.encoding=UTF-8", "-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"],
                   loads.trino, {"etc/config.properties": lines(config, "="), "plugin/tpch": home / "plugin/tpch",
                                 "etc/catalog/tpch.properties": "connector.name=tpch\n"},
                   plugins=list(home.glob("plugin/tpch/*.jar")))


def spark() -> Service:
    home = conda("pyspark=4.1.2") / "pyspark"
    config = {"spark.master": "local[*]", "spark.driver.bindAddress": HOST, "spark.driver.host": HOST,
              "spark.ui.enabled": "false", "spark.sql.shuffle.partitions": 8}
    queries = "".join(f"select count(*), max(total) from (select id % {n} k, sum(id) total from range(200000) "
                      "group by k) join range(1000) on k = id;\n" for n in range(100, 1100))
    return Service(sorted(home.glob("jars/*.jar")),
                   [*OPEN_JDK, *(f"-D{key}={value}" for key, value in config.items()),
                    "org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver", "-f", "queries.sql"],
                   lambda: loads.own_work(b"Time taken"), {"queries.sql": queries}, env={"SPARK_LOCAL_IP": HOST})


def flink() -> Service:
    home = conda("apache-flink-libraries=2.2.0") / "pyflink"
    config = {"execution.target": "local", "parallelism.default": 2, "rest.address": HOST,
              "rest.bind-address": HOST, "jobmanager.bind-host": HOST, "taskmanager.bind-host": HOST}
    job = ["create table orders(buyer int, price double) with ('connector' = 'datagen', 'rows-per-second' = '200000', "
           "'fields.buyer.min' = '1', 'fields.buyer.max' = '10000')",
           "create table totals(buyer int, total double) with ('connector' = 'print')",
           "insert into totals select buyer, sum(price) from orders group by buyer having mod(count(*), 100) = 1"]
    jars = sorted(home.glob("lib/*.jar"))
    return Service([compiled("FlinkJob", 11, jars), *jars], [*OPEN_JDK, "FlinkJob", *job],
                   lambda: loads.own_work(b"+I["), {"conf/config.yaml": lines(config, ": ")})


def opensearch() -> Service:
    home = conda("opensearch=2.19.1") / "libexec/opensearch"
    config = {"discovery.type": "single-node", "network.host": HOST, "http.port": PORT,
              "cluster.routing.allocation.disk.threshold_enabled": "false"}
    # The first three options are among those that its start script gives.
    return Service(sorted(home.glob("lib/*.jar")),
                   ["-Djava.security.manager=allow", "-Dio.netty.noUnsafe=true", "-Dlog4j2.disable.jmx=true",
                    "-Dopensearch.path.home=.", "-Dopensearch.path.conf=config", "-Dopensearch.distribution.type=tar",
                    "org.opensearch.bootstrap.OpenSearch"], loads.opensearch,
                   {"config/opensearch.yml": lines(config, ": "), "modules": home / "modules", "lib": home / "lib",
                    "config/log4j2.properties": home / "config/log4j2.properties", "bin": home / "bin"},
                   plugins=list(home.glob("modules/*/*.jar")))
