"""The light services. Each listens on loopback alone, with no discovery, JMX port or telemetry."""
import dataclasses
import json

import loads
from install import compiled, debian, npm
from loads import HOST, PORT
from pod import MI, Service

SLF4J = ("slf4j-api", "slf4j-nop")
NETTY = ("netty-buffer", "netty-codec", "netty-codec-http", "netty-common", "netty-handler", "netty-resolver",
         "netty-transport", "jctools-core")
OPEN_JDK = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in (
    "java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch")]


def zookeeper() -> Service:
    config = f"dataDir=data\nclientPort={PORT}\nclientPortAddress={HOST}\nadmin.enableServer=false\nmaxClientCnxns=0\n"
    return Service(debian("zookeeper", "zookeeper-jute", "metrics-core", "snappy-java", "commons-io", *NETTY, *SLF4J),
                   ["-Dzookeeper.forceSync=no", "org.apache.zookeeper.server.ZooKeeperServerMain", "./zoo.cfg"],
                   loads.zookeeper, {"zoo.cfg": config})


def activemq() -> Service:
    jars = debian("activemq-broker", "activemq-client", "activemq-console", "activemq-kahadb-store", "activemq-stomp",
                  "activemq-openwire-legacy", "activemq-protobuf", "geronimo-j*", "hawtbuf", "jackson-*", "jasypt",
                  *SLF4J)
    return Service(jars, ["org.apache.activemq.console.command.ShellCommand", "start",
                          f"broker:(stomp://{HOST}:{PORT})?useJmx=false"], loads.stomp)


def h2() -> Service:
    return Service(debian("h2"), [f"-Dh2.bindAddress={HOST}", "org.h2.tools.Server", "-pg", "-pgPort", str(PORT),
                                  "-baseDir", ".", "-ifNotExists"], loads.postgres)


def wiremock() -> Service:
    stub = {"request": {"url": "/"}, "response": {"body": "{{request.path}} {{now}} {{randomValue type='UUID'}}"}}
    return Service(list(npm("wiremock", "3.13.2").glob("build/*.jar")),
                   ["wiremock.Run", "--bind-address", HOST, "--port", str(PORT), "--global-response-templating",
                    "--max-request-journal-entries", "1000"], loads.wrk, {"mappings/stub.json": json.dumps(stub)})


def tomcat() -> Service:
    server = f"""<Server port="-1"><Service name="Catalina"><Connector address="{HOST}" port="{PORT}"/>
        <Engine name="Catalina" defaultHost="localhost"><Host name="localhost" appBase="webapps"/></Engine>
        </Service></Server>"""
    web = """<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
        <servlet><servlet-name>page</servlet-name><jsp-file>/page.jsp</jsp-file></servlet>
        <servlet><servlet-name>jsp</servlet-name><servlet-class>org.apache.jasper.servlet.JspServlet</servlet-class>
        </servlet><servlet-mapping><servlet-name>page</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
        </web-app>"""
    page = """<%@ page session="false" %><% for (int i = 0; i < 20; i++) { %>
        <p>${header.host} <%= String.format("%d %tc", i, new java.util.Date()) %></p><% } %>"""
    jars = [jar for jar in debian("tomcat10-*", "eclipse-jdt-core") if "embed" not in jar.name]
    return Service(jars, ["-Dtomcat.util.scan.StandardJarScanFilter.jarsToSkip=*.jar",
                          "org.apache.catalina.startup.Bootstrap", "start"], loads.wrk,
                   {"conf/server.xml": server, "conf/web.xml": web, "webapps/ROOT/page.jsp": page})


def netty() -> Service:
    jars = debian(*NETTY)
    return Service([compiled("Blobs", 8, jars), *jars], ["Blobs", str(PORT)], lambda: loads.wrk(connections=256))


def spring(cache_bytes: int = 32 * MI) -> Service:
    jars = debian(*(f"spring3-{part}" for part in ("aop", "beans", "context", "core", "expression", "jdbc",
                                                   "transaction", "web", "web.servlet")),
                  *(f"jetty9-{part}" for part in ("http", "io", "security", "server", "servlet", "util", "util-ajax")),
                  "servlet-api", "commons-logging", "aopalliance", "jackson-*", "h2")
    return Service([compiled("Shop", 17, jars), *jars], [*OPEN_JDK, "Shop", str(PORT), str(cache_bytes)], loads.wrk)


def spring_with_agent() -> Service:
    plain, weaver = spring(), debian("aspectjweaver")
    weaving = """<aspectj><aspects><aspect name="Tracing"/></aspects><weaver options="-Xlint:ignore">
        <include within="org.springframework.web..*"/><include within="org.springframework.jdbc..*"/>
        <include within="Tracing"/></weaver></aspectj>"""
    return dataclasses.replace(plain, jars=[*plain.jars, *weaver, compiled("Tracing", 8, weaver)],
                               arguments=[f"-javaagent:{weaver[0]}", *plain.arguments],
                               files={"META-INF/aop.xml": weaving})
