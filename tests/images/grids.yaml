# What tests/images/record runs. For each family:
#   entrypoint, workdir, env  how the image starts; /image-env stands for the ENV lines of that release's Dockerfile
#   settings                  the Pod's command, args and limits, where they differ from 1 CPU and 2Gi
#   variables, mixtures       what the Pod sets
#   releases                  the image, the JDK that the fake java reports, and where the scripts are from

redhat:
  entrypoint: [/usr/local/s2i/run]
  env:
    JBOSS_CONTAINER_JAVA_JVM_MODULE: /opt/jboss/container/java/jvm
    JBOSS_CONTAINER_JAVA_RUN_MODULE: /opt/jboss/container/java/run
    JBOSS_CONTAINER_JAVA_S2I_MODULE: /opt/jboss/container/java/s2i
    JBOSS_CONTAINER_S2I_CORE_MODULE: /opt/jboss/container/s2i/core
    JBOSS_CONTAINER_UTIL_LOGGING_MODULE: /opt/jboss/container/util/logging
  variables:
    JAVA_OPTS: ['-XX:MaxRAMPercentage=60.0', '', '-XX:+UseG1GC', -Xmx777m]
    JAVA_OPTIONS: [-Xmx555m]
    JAVA_OPTS_APPEND: ['-XX:MaxRAMPercentage=65.0']
    JAVA_MAX_MEM_RATIO: ['40', '0']
    GC_CONTAINER_OPTIONS: ['-XX:+UseG1GC']
  releases:
    - {image: 'registry.access.redhat.com/ubi9/openjdk-17:1.15', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi9-openjdk-containers-1.15}
    - {image: 'registry.access.redhat.com/ubi9/openjdk-17:1.21', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi9-openjdk-containers-1.21}

redhat-ubi8:
  entrypoint: [/usr/local/s2i/run]
  env:
    JBOSS_CONTAINER_JAVA_JVM_MODULE: /opt/jboss/container/java/jvm
    JBOSS_CONTAINER_JAVA_RUN_MODULE: /opt/jboss/container/java/run
    JBOSS_CONTAINER_JAVA_S2I_MODULE: /opt/jboss/container/java/s2i
    JBOSS_CONTAINER_S2I_CORE_MODULE: /opt/jboss/container/s2i/core
    JBOSS_CONTAINER_UTIL_LOGGING_MODULE: /opt/jboss/container/util/logging
  variables:
    JAVA_OPTS: ['-XX:MaxRAMPercentage=60.0', '', '-XX:+UseG1GC', -Xmx777m]
    JAVA_OPTIONS: [-Xmx555m]
    JAVA_OPTS_APPEND: ['-XX:MaxRAMPercentage=65.0']
    JAVA_MAX_MEM_RATIO: ['40', '0']
    GC_CONTAINER_OPTIONS: ['-XX:+UseG1GC']
  settings: [{}, {cgroup: 1}]
  releases:
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17:1.14', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.14}
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17:1.15', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.15}
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17:1.16', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.16}
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17:1.17', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.17}
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17:1.21', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.21}
    - {image: 'registry.access.redhat.com/openjdk/openjdk-11-rhel7:1.17', jdk: 11, source: rh-openjdk/redhat-openjdk-containers@rhel7-openjdk-containers-1.17}

redhat-ubi8-runtime:
  entrypoint: [/opt/jboss/container/java/run/run-java.sh]
  env:
    JBOSS_CONTAINER_JAVA_JVM_MODULE: /opt/jboss/container/java/jvm
    JBOSS_CONTAINER_JAVA_RUN_MODULE: /opt/jboss/container/java/run
    JBOSS_CONTAINER_JAVA_S2I_MODULE: /opt/jboss/container/java/s2i
    JBOSS_CONTAINER_S2I_CORE_MODULE: /opt/jboss/container/s2i/core
    JBOSS_CONTAINER_UTIL_LOGGING_MODULE: /opt/jboss/container/util/logging
  variables:
    JAVA_OPTS: ['-XX:MaxRAMPercentage=60.0', '', '-XX:+UseG1GC', -Xmx777m]
    JAVA_OPTIONS: [-Xmx555m]
    JAVA_OPTS_APPEND: ['-XX:MaxRAMPercentage=65.0']
    JAVA_MAX_MEM_RATIO: ['40', '0']
    GC_CONTAINER_OPTIONS: ['-XX:+UseG1GC']
  releases:
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17-runtime:1.14', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.14}
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17-runtime:1.16', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.16}
    - {image: 'registry.access.redhat.com/ubi8/openjdk-17-runtime:1.21', jdk: 17, source: rh-openjdk/redhat-openjdk-containers@ubi8-openjdk-containers-1.21}

temurin:
  entrypoint: [/__cacert_entrypoint.sh]
  settings: [{args: [java, -Xmx300m, -jar, app.jar]}]
  variables: {JAVA_OPTS: [-Xmx777m]}
  releases: [{image: 'eclipse-temurin:21-jre', jdk: 21, source: adoptium/containers@d8d18d67a3}]

tomcat:
  entrypoint: [/usr/local/tomcat/bin/catalina.sh, run]
  variables:
    JAVA_OPTS: [-Xmx777m, '"-Xmx600m" -XX:+UseParallelGC']
    CATALINA_OPTS: [-Xmx900m]
    JAVA_OPTIONS: [-Xmx555m]
  releases:
    - {image: 'tomcat:9.0.50', jdk: 17, source: apache/tomcat@9.0.50}
    - {image: 'tomcat:10.1.40', jdk: 17, source: apache/tomcat@10.1.40}
    - {image: 'tomcat:11.0.25', jdk: 17, source: apache/tomcat@11.0.25}

jetty:
  entrypoint: [sh, -c, rm -f /tmp/jetty.start; exec /docker-entrypoint.sh "$@", sh]
  env: {JETTY_HOME: /usr/local/jetty, JETTY_BASE: /tmp}
  settings: [{}, {args: [java, -jar, /usr/local/jetty/start.jar]}, {args: [java, -Xmx300m, -jar, app.jar]}]
  variables: {JAVA_OPTIONS: [-Xmx555m], JAVA_OPTS: [-Xmx777m]}
  releases: [{image: 'jetty:12-jdk21', jdk: 21, source: jetty/jetty.docker@c6c5ebec9f}]

wildfly:
  entrypoint: [/opt/jboss/wildfly/bin/standalone.sh]
  variables: {JAVA_OPTS: [-Xmx777m, -Dx], JBOSS_JAVA_SIZING: [-Xms256m -Xmx1g]}
  releases:
    - {image: 'jboss/wildfly:23.0.0.Final', jdk: 11, source: wildfly/wildfly-core@15.0.0.Final}
    - {image: 'jboss/wildfly:24.0.0.Final', jdk: 11, source: wildfly/wildfly-core@16.0.0.Final}
    - {image: 'quay.io/wildfly/wildfly:33.0.0.Final-jdk21', jdk: 21, source: wildfly/wildfly-core@25.0.0.Final}
    - {image: 'quay.io/wildfly/wildfly:latest', jdk: 21, source: wildfly/wildfly-core@33.0.1.Final}

jenkins:
  entrypoint: [jenkins.sh]
  variables: {JAVA_OPTS: [-Xmx777m, '"-Xmx600m"'], JENKINS_JAVA_OPTS: [-Xmx900m], JENKINS_OPTS: [--prefix=/ci]}
  releases:
    - {image: 'jenkins/jenkins:2.401.1', jdk: 11, source: jenkinsci/docker@2.401.1}
    - {image: 'jenkins/jenkins:2.568.2-jdk21', jdk: 21, source: jenkinsci/docker@2.568.2}

jenkins-agent:
  entrypoint: [jenkins-agent]
  variables: {JAVA_OPTS: [-Xmx777m], JENKINS_JAVA_OPTS: ['-XX:+UseParallelGC']}
  releases:
    - {image: 'jenkins/inbound-agent:3355.v388858a_47b_33-5', jdk: 21, source: jenkinsci/docker-agent@3355.v388858a_47b_33-5}

keycloak:
  entrypoint: [/opt/keycloak/bin/kc.sh]
  settings: [{args: [start]}]
  variables: {JAVA_OPTS: [-Xmx777m, -Dx], JAVA_OPTS_APPEND: [-Xmx900m, '-XX:+UseG1GC'], JAVA_OPTS_KC_HEAP: [-Xmx555m]}
  releases:
    - {image: 'quay.io/keycloak/keycloak:21.1', jdk: 17, source: DGuhr/keycloak@4c4b266cb4}
    - {image: 'quay.io/keycloak/keycloak:22.0', jdk: 17, source: DGuhr/keycloak@ee205c8fbc}
    - {image: 'quay.io/keycloak/keycloak:23.0', jdk: 17, source: DGuhr/keycloak@eb105a01c7}

apache-kafka:
  entrypoint: [/etc/kafka/docker/launch]
  variables:
    KAFKA_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases:
    - {image: 'apache/kafka:3.7.0', jdk: 21, source: apache/kafka@3.7.0}
    - {image: 'apache/kafka:3.8.0', jdk: 21, source: apache/kafka@3.8.0}

kafka:
  settings: [{command: [/opt/kafka/bin/kafka-server-start.sh, server.properties]}]
  variables:
    KAFKA_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases:
    - {image: 'bitnami/kafka:2.8.0', jdk: 11, source: apache/kafka@2.8.0}
    - {image: 'apache/kafka:3.8.0', jdk: 21, source: apache/kafka@3.8.0}

kafka-connect:
  settings:
    - {command: [/opt/kafka/bin/connect-distributed.sh, server.properties]}
    - {command: [/opt/kafka/bin/connect-standalone.sh, server.properties]}
    - {command: [/opt/kafka/bin/connect-mirror-maker.sh, server.properties]}
  variables:
    KAFKA_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases: [{image: 'apache/kafka:3.8.0', jdk: 21, source: apache/kafka@3.8.0}]

kafka-zookeeper:
  settings: [{command: [/opt/kafka/bin/zookeeper-server-start.sh, server.properties]}]
  variables:
    KAFKA_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases: [{image: 'apache/kafka:3.8.0', jdk: 21, source: apache/kafka@3.8.0}]

kafka-tools:
  settings:
    - {command: [/opt/kafka/bin/kafka-topics.sh, --help]}
    - {command: [/opt/kafka/bin/kafka-cluster.sh, --help]}
  variables:
    KAFKA_HEAP_OPTS: [-Xms1g -Xmx1g]
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases: [{image: 'apache/kafka:3.8.0', jdk: 21, source: apache/kafka@3.8.0}]

debezium-connect:
  entrypoint: [/docker-entrypoint.sh, start]
  env: {KAFKA_HOME: /opt/kafka, KAFKA_DATA: /tmp/data, HOST_NAME: a, CONFIG_STORAGE_TOPIC: a, OFFSET_STORAGE_TOPIC: b}
  variables:
    HEAP_OPTS: [-Xmx400m]
    KAFKA_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases:
    - {image: 'quay.io/debezium/connect:3.4', jdk: 21, source: 'debezium/container-images@07fabf0541, apache/kafka@3.8.0'}

strimzi-kafka:
  settings:
    - {args: [/opt/kafka/kafka_run.sh], cpus: 2}
    - {args: [/opt/kafka/kafka_run.sh], cpus: 4, memoryMi: 16384}
    - {args: [/opt/kafka/kafka_connect_run.sh], cpus: 2}
  workdir: /opt/kafka
  env: {KAFKA_HOME: /opt/kafka}
  variables:
    STRIMZI_DYNAMIC_HEAP_PERCENTAGE: ['75']
    KAFKA_HEAP_OPTS: [-Xms128M]
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  mixtures: [{STRIMZI_DYNAMIC_HEAP_PERCENTAGE: '50', STRIMZI_DYNAMIC_HEAP_MAX: '5368709120'}]
  releases:
    - {image: 'quay.io/strimzi/kafka:1.2.0-kafka-4.3.1', jdk: 21, source: 'strimzi/strimzi-kafka-operator@1.2.0, apache/kafka@3.8.0'}

strimzi-zookeeper:
  settings: [{args: [/opt/kafka/zookeeper_run.sh], cpus: 2}]
  workdir: /opt/kafka
  env: {KAFKA_HOME: /opt/kafka}
  variables:
    STRIMZI_DYNAMIC_HEAP_PERCENTAGE: ['75']
    KAFKA_HEAP_OPTS: [-Xms128M]
    KAFKA_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKA_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  mixtures: [{STRIMZI_DYNAMIC_HEAP_PERCENTAGE: '50', STRIMZI_DYNAMIC_HEAP_MAX: '5368709120'}]
  releases:
    - {image: 'quay.io/strimzi/kafka:0.29.0-kafka-3.2.0', jdk: 11, source: 'strimzi/strimzi-kafka-operator@0.29.0, apache/kafka@3.8.0'}
    - {image: 'quay.io/strimzi/kafka:0.45.0-kafka-3.9.0', jdk: 17, source: 'strimzi/strimzi-kafka-operator@0.45.0, apache/kafka@3.8.0'}

strimzi-operator:
  env: {STRIMZI_HOME: /opt/strimzi, KUBERNETES_SERVICE_DNS_DOMAIN: cluster.local}
  settings:
    - {args: [/opt/strimzi/bin/topic_operator_run.sh], memoryMi: 512}
    - {args: [/opt/strimzi/bin/topic_operator_run.sh]}
  variables: {JAVA_OPTS: ['-XX:MaxRAMPercentage=60'], STRIMZI_JAVA_OPTS: [-Xmx300m]}
  releases:
    - {image: 'quay.io/strimzi/operator:0.28.0', jdk: 11, source: strimzi/strimzi-kafka-operator@0.28.0}
    - {image: 'quay.io/strimzi/operator:0.29.0', jdk: 11, source: strimzi/strimzi-kafka-operator@0.29.0}
    - {image: 'quay.io/strimzi/operator:0.30.0', jdk: 11, source: strimzi/strimzi-kafka-operator@0.30.0}
    - {image: 'quay.io/strimzi/operator:0.31.0', jdk: 11, source: strimzi/strimzi-kafka-operator@0.31.0}
    - {image: 'quay.io/strimzi/operator:0.45.0', jdk: 17, source: strimzi/strimzi-kafka-operator@0.45.0}
    - {image: 'quay.io/strimzi/operator:1.2.0', jdk: 21, source: strimzi/strimzi-kafka-operator@1.2.0}

schema-registry:
  entrypoint: [schema-registry-start, /dev/null]
  variables:
    SCHEMA_REGISTRY_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    SCHEMA_REGISTRY_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    SCHEMA_REGISTRY_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases:
    - {image: 'confluentinc/cp-schema-registry:6.2.0', jdk: 11, source: confluentinc/schema-registry@v6.2.0}
    - {image: 'confluentinc/cp-schema-registry:8.0.0', jdk: 21, source: confluentinc/schema-registry@v8.0.0}

kafka-rest:
  entrypoint: [kafka-rest-start, /dev/null]
  variables:
    KAFKAREST_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    KAFKAREST_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KAFKAREST_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases:
    - {image: 'confluentinc/cp-kafka-rest:6.2.0', jdk: 11, source: confluentinc/kafka-rest@v6.2.0}
    - {image: 'confluentinc/cp-kafka-rest:8.0.0', jdk: 21, source: confluentinc/kafka-rest@v8.0.0}

ksqldb:
  entrypoint: [ksql-server-start, /dev/null]
  settings: [{memoryMi: 4096}]
  variables:
    KSQL_HEAP_OPTS: [-Xmx600m, '-XX:MaxRAMPercentage=60.0']
    KSQL_JVM_PERFORMANCE_OPTS: ['-XX:MaxGCPauseMillis=50']
    KSQL_OPTS: [-Xmx1500m, '-XX:+UseParallelGC']
    JAVA_OPTS: [-Xmx777m]
  releases:
    - {image: 'confluentinc/cp-ksqldb-server:7.2.0', jdk: 11, source: confluentinc/ksql@v7.2.0}
    - {image: 'confluentinc/cp-ksqldb-server:7.3.0', jdk: 11, source: confluentinc/ksql@v7.3.0}
    - {image: 'confluentinc/cp-ksqldb-server:8.2.0', jdk: 21, source: confluentinc/ksql@v8.2.0}

zookeeper:
  entrypoint: [/zookeeper/bin/zkServer.sh, start-foreground]
  variables:
    ZK_SERVER_HEAP: ['300']
    SERVER_JVMFLAGS: [-Xmx400m]
    JVMFLAGS: [-Xmx500m, '-XX:MaxRAMPercentage=60.0']
    JAVA_OPTS: [-Xmx777m]
  releases:
    - {image: 'zookeeper:3.4.14', jdk: 8, source: apache/zookeeper@release-3.4.14}
    - {image: 'zookeeper:3.5.9', jdk: 11, source: apache/zookeeper@release-3.5.9}
    - {image: 'zookeeper:3.9.5', jdk: 17, source: apache/zookeeper@release-3.9.5}

cassandra:
  entrypoint: [/opt/cassandra/bin/cassandra, -f, -R]
  env: {CASSANDRA_LIBJEMALLOC: '-'}
  settings: [{cpus: 2, memoryMi: 4096}]
  variables:
    MAX_HEAP_SIZE: [2G]
    HEAP_NEWSIZE: [400M]
    JVM_EXTRA_OPTS: [-Xms1g -Xmx1g]
    JVM_OPTS: [-Xms1500m -Xmx1500m, -Xmx1500m, '-XX:+UseG1GC', '-XX:ParallelGCThreads=3']
    JAVA_OPTS: [-Xmx777m]
  mixtures: [{MAX_HEAP_SIZE: 2G, HEAP_NEWSIZE: 400M}]
  releases:
    - {image: 'cassandra:3.11.17', jdk: 8, source: instaclustr/cassandra@cassandra-3.11.17}
    - {image: 'cassandra:4.0.13', jdk: 11, source: instaclustr/cassandra@cassandra-4.0.13}
    - {image: 'cassandra:4.1.7', jdk: 11, source: instaclustr/cassandra@cassandra-4.1.7}
    - {image: 'cassandra:5.0.1', jdk: 17, source: instaclustr/cassandra@cassandra-5.0.1}

pulsar:
  workdir: /pulsar
  settings:
    - {command: [bin/pulsar, broker], memoryMi: 4096}
    - {command: [bin/pulsar, bookie], memoryMi: 4096}
    - {command: [bin/pulsar, autorecovery], memoryMi: 4096}
  variables:
    PULSAR_MEM: [-Xmx600m]
    PULSAR_GC: ['-XX:+UseParallelGC']
    BOOKIE_MEM: [-Xmx700m]
    PULSAR_EXTRA_OPTS: [-Xmx3g]
  releases:
    - {image: 'apachepulsar/pulsar:2.8.0', jdk: 11, source: streamnative/pulsar-archived@6adc1205e1}
    - {image: 'apachepulsar/pulsar:2.9.0', jdk: 11, source: streamnative/pulsar-archived@e3611cb851}
    - {image: 'apachepulsar/pulsar:2.10.0', jdk: 11, source: streamnative/pulsar-archived@5812b306e6}
    - {image: 'apachepulsar/pulsar:2.11.0', jdk: 17, source: streamnative/pulsar-archived@5059bb3db4}
    - {image: 'apachepulsar/pulsar:3.0.0', jdk: 17, source: streamnative/pulsar-archived@9cdc40442e}
    - {image: 'apachepulsar/pulsar:3.2.0', jdk: 17, source: streamnative/pulsar-archived@30105c0260}

graylog:
  entrypoint: [/docker-entrypoint.sh]
  env: {GRAYLOG_HOME: /graylog}
  variables: {GRAYLOG_SERVER_JAVA_OPTS: [-Xms1g -Xmx1g, '-XX:+UseParallelGC'], JAVA_OPTS: [-Xmx777m]}
  releases:
    - {image: 'graylog/graylog:5.0', jdk: 17, source: Graylog2/graylog-docker@5.0.0-1}
    - {image: 'graylog/graylog:6.2', jdk: 17, source: Graylog2/graylog-docker@6.2.0-1}

zipkin:
  entrypoint: [start-zipkin]
  env: {MODULE_OPTS: ''}
  variables: {STORAGE_TYPE: [elasticsearch], JAVA_OPTS: [-Xmx777m, -Dx]}
  releases:
    - {image: 'openzipkin/zipkin:2.24.0', jdk: 17, source: openzipkin/zipkin@2.24.0}
    - {image: 'openzipkin/zipkin:3.2.0', jdk: 21, source: openzipkin/zipkin@3.2.0}
    - {image: 'openzipkin/zipkin:3.3.0', jdk: 21, source: openzipkin/zipkin@3.3.0}
    - {image: 'openzipkin/zipkin:3.6.0', jdk: 25, source: openzipkin/zipkin@3.6.0}

zipkin-slim:
  entrypoint: [start-zipkin]
  variables: {STORAGE_TYPE: [elasticsearch], JAVA_OPTS: [-Xmx777m, -Dx]}
  releases:
    - {image: 'openzipkin/zipkin-slim:2.24.0', jdk: 17, source: openzipkin/zipkin@2.24.0}
    - {image: 'openzipkin/zipkin-slim:3.2.0', jdk: 21, source: openzipkin/zipkin@3.2.0}
    - {image: 'openzipkin/zipkin-slim:3.3.0', jdk: 21, source: openzipkin/zipkin@3.3.0}
    - {image: 'openzipkin/zipkin-slim:3.6.0', jdk: 25, source: openzipkin/zipkin@3.6.0}

wiremock:
  entrypoint: [/docker-entrypoint.sh]
  settings: [{}, {args: [--verbose]}]
  variables: {JAVA_OPTS: [-Xmx777m], JVM_OPTS: ['-XX:+UseParallelGC']}
  releases:
    - {image: 'wiremock/wiremock:3.0.0', jdk: 11, source: wiremock/wiremock-docker@3.0.0-1}
    - {image: 'wiremock/wiremock:3.13.2', jdk: 17, source: wiremock/wiremock-docker@3.13.2-1}

kafdrop:
  entrypoint: [bash, /kafdrop.sh]
  variables: {JVM_OPTS: [-Xms32M -Xmx64M], JAVA_OPTS: [-Xmx777m]}
  releases:
    - {image: 'obsidiandynamics/kafdrop:3.27.0', jdk: 11, source: obsidiandynamics/kafdrop@3.27.0}
    - {image: 'obsidiandynamics/kafdrop:4.2.0', jdk: 17, source: obsidiandynamics/kafdrop@4.2.0}

akhq:
  entrypoint: [sh, /app/akhq]
  variables: {JAVA_OPTS: [-Xmx777m], JVM_OPTS: ['-XX:+UseParallelGC']}
  releases: [{image: 'tchiotludo/akhq:0.25.1', jdk: 17, source: tchiotludo/akhq@0.25.1}]

activemq:
  entrypoint: [sh, -c, . /image-env; exec $(ls /entrypoint.sh) /opt/apache-activemq/bin/activemq console]
  env: {ACTIVEMQ_HOME: /opt/apache-activemq}
  variables: {ACTIVEMQ_OPTS_MEMORY: [-Xmx600m], ACTIVEMQ_OPTS: [-Dx], JAVA_OPTS: [-Xmx777m]}
  releases:
    - {image: 'apache/activemq-classic:5.18.3', jdk: 11, source: apache/activemq@activemq-5.18.3}
    - {image: 'apache/activemq-classic:5.18.7', jdk: 11, source: apache/activemq@activemq-5.18.7}
    - {image: 'apache/activemq-classic:5.19.2', jdk: 11, source: apache/activemq@activemq-5.19.2}
    - {image: 'apache/activemq-classic:5.19.3', jdk: 11, source: apache/activemq@activemq-5.19.3}
    - {image: 'apache/activemq-classic:6.0.0', jdk: 17, source: apache/activemq@activemq-6.0.0}
    - {image: 'apache/activemq-classic:6.1.0', jdk: 17, source: apache/activemq@activemq-6.1.0}
    - {image: 'apache/activemq-classic:6.1.1', jdk: 17, source: apache/activemq@activemq-6.1.1}
    - {image: 'apache/activemq-classic:6.2.0', jdk: 17, source: apache/activemq@activemq-6.2.0}
    - {image: 'apache/activemq-classic:6.2.1', jdk: 17, source: apache/activemq@activemq-6.2.1}
    - {image: 'apache/activemq-classic:6.3.1', jdk: 25, source: apache/activemq@activemq-6.3.1}

hazelcast:
  entrypoint: [sh, -c, . /image-env; exec /start-hazelcast.sh]
  env:
    JAVA_OPTS: ''
    CLASSPATH: ''
    CLASSPATH_DEFAULT: ''
    PROMETHEUS_PORT: ''
    LOGGING_LEVEL: ''
    HZ_HOME: ''
    MIN_HEAP_SIZE: ''
    MAX_HEAP_SIZE: ''
    HZ_LICENSE_KEY: ''
  variables: {JAVA_OPTS: [-Xmx777m, '-XX:+UseG1GC'], MAX_HEAP_SIZE: [900m]}
  releases:
    - {image: 'hazelcast/hazelcast:4.0.3', jdk: 11, source: hazelcast/hazelcast-docker@v4.0.3}
    - {image: 'hazelcast/hazelcast:4.0.4', jdk: 11, source: hazelcast/hazelcast-docker@v4.0.4}
    - {image: 'hazelcast/hazelcast:4.1', jdk: 11, source: hazelcast/hazelcast-docker@v4.1}
    - {image: 'hazelcast/hazelcast:4.1.1', jdk: 11, source: hazelcast/hazelcast-docker@v4.1.1}
    - {image: 'hazelcast/hazelcast:4.2', jdk: 11, source: hazelcast/hazelcast-docker@v4.2}

hazelcast-mc:
  entrypoint: [/mc-start.sh]
  env:
    JAVA_OPTS: ''
    JAVA_OPTS_DEFAULT: ''
    LOGGING_LEVEL: ''
    MIN_HEAP_SIZE: ''
    MAX_HEAP_SIZE: ''
    MC_HOME: ''
    MC_INSTALL_JAR: ''
    MC_CLASSPATH: ''
    MC_INIT_CMD: ''
    MC_INIT_SCRIPT: ''
    MC_ADMIN_USER: ''
    MC_CONTEXT_PATH: ''
    MC_HTTP_PORT: ''
    MC_HTTPS_PORT: ''
  variables: {CONTAINER_SUPPORT: ['false'], MAX_HEAP_SIZE: [900m], JAVA_OPTS: ['-XX:MaxRAMPercentage=60']}
  releases: [{image: 'hazelcast/management-center:5.0', jdk: 11, source: hazelcast/management-center-docker@v5.0}]

spark-executor:
  entrypoint: [/opt/entrypoint.sh]
  settings: [{args: [executor]}]
  variables: {SPARK_EXECUTOR_MEMORY: [1024m]}
  mixtures:
    - {SPARK_EXECUTOR_MEMORY: 1g, SPARK_JAVA_OPT_0: -Dx, SPARK_JAVA_OPT_1: '-XX:+UseG1GC'}
    - {SPARK_EXECUTOR_MEMORY: 512m, SPARK_JAVA_OPT_27: '-XX:+UseParallelGC', JAVA_OPTS: -Xmx777m}
  releases: [{image: 'apache/spark:4.1.2', jdk: 21, source: apache/spark-docker@7f2e1f0a96}]

selenium:
  entrypoint: [/opt/bin/start-selenium-grid-hub.sh]
  variables: {JAVA_OPTS: ['-XX:+UseParallelGC'], SE_JAVA_OPTS: [-Xmx600m]}
  releases:
    - {image: 'selenium/hub:4.14.1-20231025', jdk: 11, source: SeleniumHQ/docker-selenium@4.14.1-20231025}
    - {image: 'selenium/hub:4.25.0-20241024', jdk: 17, source: SeleniumHQ/docker-selenium@4.25.0-20241024}

flyway:
  entrypoint: [bash, /flyway/flyway]
  settings: [{args: [migrate]}]
  variables: {JAVA_ARGS: [-Xmx600m], JAVA_OPTS: [-Xmx777m]}
  releases:
    - {image: 'flyway/flyway:12.10.0', jdk: 21, source: flyway/flyway@flyway-12.10.0}
    - {image: 'flyway/flyway:13.0.0', jdk: 21, source: flyway/flyway@flyway-13.0.0}
