# How each family of images starts its JVM. docs/images.md describes the format, and what was checked at its source.
# The first profile that matches wins, so a narrow one stands before a wide one. A script is a summary: it keeps the
# options that bear on collector, heap and workers, and the order of the variables.

# For ergoguard.io/profile, where an owner describes an image of their own.

- name: own-collector
  collector: its profile says that the image picks a collector
- name: own-heap
  heap: its profile says that the image sets the heap
- name: own-options
  collector: its profile says that the image picks a collector
  heap: its profile says that the image sets the heap
- name: java-opts
  script: java $JAVA_OPTS
- name: plain-java
  script: java
- name: jib
  like: plain-java

# Not HotSpot.

- name: none
  runtime: none
  images: [alpine, busybox, debian, ubuntu, library/node, library/python, library/golang, library/php, library/ruby,
           nginx, nginx-unprivileged, httpd, haproxy, traefik, caddy, varnish, envoy, proxyv2, linkerd/proxy,
           linkerd/proxy-init, oauth2-proxy, kube-rbac-proxy, cloud-sql-proxy, gce-proxy, daprd, consul-dataplane,
           redis, valkey, memcached, postgres, postgresql, pgbouncer, mysql, mariadb, mongo, mongodb, rabbitmq, etcd,
           fluent-bit, fluentd, filebeat, metricbeat, promtail, kibana, opensearch-dashboards, grafana, prometheus,
           opentelemetry-collector*, jaeger-agent, datadog/agent, k8s-sidecar, configmap-reload, git-sync, kubectl,
           curl, aws-cli, hashicorp/vault, os-shell, bitnami-shell, minideb, pause]
  commands: [kafka_exporter_run.sh, '*stunnel_run.sh']
- name: native
  runtime: native
  images: [apache/kafka-native, quarkus-micro-image, ubi9-quarkus-micro-image, quarkus-distroless-image]
  labels: ['io.buildpacks.build.metadata=*/native-image*']
- name: semeru
  runtime: openj9
  images: [ibm-semeru-runtimes, ibmjava]
  base: true
  jdk: tag
- name: openj9
  runtime: openj9
  images: [open-liberty, websphere-liberty, websphere-traditional]
  variables: [OPENJ9_JAVA_OPTIONS, IBM_JAVA_OPTIONS, WLP_LOGGING_*, WLP_OUTPUT_DIR]

# JDK base images.

- name: jdk
  images: [eclipse-temurin, azul/zulu-openjdk*, zulu-openjdk*, bellsoft/liberica-*, liberica-*, sapmachine, openjdk/jdk,
           bitnami*/java, java/jdk, java/openjdk, graalvm/jdk*, graalvm/graalvm-*, chainguard/jre, chainguard/jdk]
  base: true
  jdk: tag
  environment: {}
- name: corretto-latest
  like: jdk
  images: [library/amazoncorretto, amazoncorretto/amazoncorretto]
  tags: [latest]
  jdk: 8
- name: openjdk-alpine
  like: jdk
  images: [library/openjdk]
  tags: [8-*alpine*]
  lastUpdates: [8u212]
- name: openjdk
  like: jdk
  images: [library/openjdk]
  lastUpdates: [8u342, 11.0.16, 17.0.2]
- name: other-jdk
  like: jdk
  images: [amazoncorretto, amazoncorretto/amazoncorretto, openjdk, library/java, adoptopenjdk, adoptopenjdk/openjdk*]
- name: distroless
  images: [distroless/java, 'distroless/java[0-9]*', distroless/java-debian*]
  jdk: tag
  environment: {}
  script: java -jar "$@"
- name: build-tools
  images: [library/maven, library/gradle]
  commands: [mvn, mvnw, gradle, gradlew]
  base: true
  shortLived: true
  heap: the build sets the heap
- name: jdk-tools
  commands: [keytool, jar, jarsigner, javac, jcmd, jlink, jmap, jps, jstack]
  shortLived: true

# Bitnami builds most products its own way.

- name: bitnami-zookeeper
  images: [bitnami*/zookeeper]
  commands: [bitnami/scripts/zookeeper/run.sh]
  optionsVariables: [JVMFLAGS]
  script: |
    case $JVMFLAGS in
      *-Xm[sx]*-Xm[sx]*) java $JVMFLAGS ;;
      *) java $JVMFLAGS -Xmx${ZOO_HEAP_SIZE:-1024}m -Xms${ZOO_HEAP_SIZE:-1024}m ;;
    esac
- name: bitnami-keycloak
  images: [bitnami*/keycloak]
  optionsVariables: [JAVA_OPTS_APPEND]
  collector: the image may pick a collector
  heap: the image may set the heap
  script: java $JAVA_OPTS $JAVA_OPTS_APPEND
- name: bitnami
  images: [bitnami*/cassandra, bitnami*/dremio, bitnami*/elasticsearch, bitnami*/flink, bitnami*/janusgraph,
           bitnami*/jenkins, bitnami*/logstash, bitnami*/neo4j, bitnami*/opensearch, bitnami*/schema-registry,
           bitnami*/solr, bitnami*/sonarqube, bitnami*/spark, bitnami*/spring-cloud-dataflow,
           bitnami*/spring-cloud-skipper, bitnami*/tomcat, bitnami*/wildfly, bitnami*/zipkin]
  collector: the image may pick a collector
  heap: the image may set the heap

# Application servers.

- name: tomcat
  images: [tomcat]
  commands: [catalina.sh, '*tomcat*/bin/start*.sh']
  variables: [CATALINA_OPTS, CATALINA_HOME]
  script: |
    if [ -f /usr/local/tomcat/bin/setenv.sh ]; then . /usr/local/tomcat/bin/setenv.sh; fi
    java $JAVA_OPTS $CATALINA_OPTS
- name: jetty
  images: [jetty]
  variables: [JETTY_HOME]
  wrapsJava: true
  script: |
    if [ "${1##*/}" = java ]; then shift; exec java $JAVA_OPTIONS "$@"; fi
    java $JAVA_OPTIONS
- name: wildfly-early
  images: [jboss/wildfly]
  tags: ['[89].*', '1[0-9].*', '2[0-3].*']
  optionsVariables: [JAVA_OPTS, _JAVA_OPTIONS]
  script: java ${JAVA_OPTS:--Xms64m -Xmx512m}
- name: wildfly
  like: wildfly-early
  images: [wildfly/wildfly, jboss/wildfly]
  optionsVariables: [JAVA_OPTS, JBOSS_JAVA_SIZING, _JAVA_OPTIONS]
  script: java ${JAVA_OPTS:-${JBOSS_JAVA_SIZING:--Xms64m -Xmx512m}}
- name: jenkins
  images: [jenkins/jenkins]
  commands: [jenkins.sh]
  variables: [JENKINS_JAVA_OPTS, JENKINS_OPTS]
  script: java $JAVA_OPTS $JENKINS_JAVA_OPTS
- name: jenkins-agent
  images: [jenkins/inbound-agent]
  commands: [jenkins-agent]
  script: java ${JENKINS_JAVA_OPTS:-$JAVA_OPTS}
  heap: the agent shares its memory with the builds that it runs

- name: keycloak-wildfly
  images: [jboss/keycloak]
  jdk: 11
  optionsVariables: [JAVA_OPTS, _JAVA_OPTIONS]
  script: java ${JAVA_OPTS:-${JBOSS_JAVA_SIZING:--Xms64m -Xmx512m}} $JAVA_OPTS_APPEND
- name: keycloak-24
  images: [keycloak/keycloak, keycloak]
  tags: ['24', 24.*]
  optionsVariables: [JAVA_OPTS_APPEND]
  script: |
    heap=${JAVA_OPTS_KC_HEAP:--XX:MaxRAMPercentage=70 -XX:MinRAMPercentage=70 -XX:InitialRAMPercentage=50}
    java ${JAVA_OPTS:--XX:+UseParallelGC $heap} $JAVA_OPTS_APPEND
- name: keycloak-22
  like: keycloak-24
  images: [keycloak/keycloak, keycloak]
  tags: ['2[23]', '2[23].*']
  script: java ${JAVA_OPTS:--Xms64m -Xmx512m -XX:+UseParallelGC} $JAVA_OPTS_APPEND
- name: keycloak-early
  like: keycloak-24
  images: [keycloak/keycloak, keycloak]
  tags: ['[1-9].*', '1[0-9].*', '2[01].*', '*legacy']
  script: java ${JAVA_OPTS:--Xms64m -Xmx512m} $JAVA_OPTS_APPEND
- name: keycloak
  like: keycloak-24
  images: [keycloak/keycloak, keycloak]
  commands: [kc.sh]
  variables: [JAVA_OPTS_KC_HEAP, KC_DB, KC_RUN_IN_CONTAINER, KC_BOOTSTRAP_ADMIN_USERNAME]
  script: |
    heap=${JAVA_OPTS_KC_HEAP:--XX:MaxRAMPercentage=70 -XX:MinRAMPercentage=70 -XX:InitialRAMPercentage=50}
    java ${JAVA_OPTS:--XX:+UseG1GC $heap} $JAVA_OPTS_APPEND

# Search.

- name: elasticsearch-early
  images: [elasticsearch/elasticsearch, elasticsearch/elasticsearch-oss, elasticsearch]
  tags: ['[56].*', '7.[0-6].*']
  outsideHeap: 263Mi
  optionsVariables: [ES_JAVA_OPTS]
  optionFiles: [/usr/share/elasticsearch/config/jvm.options, /usr/share/elasticsearch/config/jvm.options.d]
  collector: the image's jvm.options picks a collector
  heap: Elasticsearch sizes its own heap
  script: |
    unset JAVA_TOOL_OPTIONS
    java $ES_JAVA_OPTS
- name: elasticsearch-7.7
  like: elasticsearch-early
  images: [elasticsearch/elasticsearch, elasticsearch/elasticsearch-oss, elasticsearch]
  tags: ['7.[7-9].*', 7.10.*]
  collector: ''
  script: |
    unset JAVA_TOOL_OPTIONS
    java -XX:+UseG1GC $ES_JAVA_OPTS
- name: elasticsearch
  like: elasticsearch-7.7
  images: [elasticsearch/elasticsearch, elasticsearch/elasticsearch-oss, elasticsearch/elasticsearch-ubi*,
           elasticsearch/elasticsearch-wolfi, elasticsearch]
  commands: [bin/elasticsearch]
  variables: [ES_JAVA_OPTS]
  # A node that holds no data gets another share, and an operator keeps the roles where they cannot be read.
  script: |
    unset JAVA_TOOL_OPTIONS
    settings=/usr/share/elasticsearch/config/elasticsearch.yml
    case $(printenv node.roles) in '' | *data*) mi=$ERGOGUARD_MEMORY_LIMIT ;; *) mi= ;; esac
    if [ -f $settings ] || [ -f /mnt/elastic-internal/elasticsearch-config/elasticsearch.yml ]; then mi=; fi
    case $ES_JAVA_OPTS in *-Xm[sx]* | *HeapSize=*) mi= ;; esac
    if [ -n "$mi" ]; then
      mi=$((mi < 1073741824 ? mi * 4 / 10485760 : mi / 2097152))
      mi=$((mi < 128 ? 128 : mi > 31744 ? 31744 : mi))
    fi
    java -XX:+UseG1GC $ES_JAVA_OPTS ${mi:+-Xms${mi}m -Xmx${mi}m}
- name: opensearch-early
  images: [opensearchproject/opensearch, opensearch]
  tags: ['1.[0-2].*']
  outsideHeap: 263Mi
  optionsVariables: [OPENSEARCH_JAVA_OPTS]
  optionFiles: [/usr/share/opensearch/config/jvm.options, /usr/share/opensearch/config/jvm.options.d]
  script: |
    unset JAVA_TOOL_OPTIONS
    if [ $ERGOGUARD_JDK -lt 14 ]; then gc=-XX:+UseConcMarkSweepGC; else gc=-XX:+UseG1GC; fi
    java -Xms1g -Xmx1g $gc $OPENSEARCH_JAVA_OPTS
- name: opensearch-1.3.0
  like: opensearch-early
  images: [opensearchproject/opensearch, opensearch]
  tags: ['1.3.[01]']
  jdk: 11
- name: opensearch
  like: opensearch-early
  images: [opensearchproject/opensearch, opensearch]
  commands: [bin/opensearch, opensearch-docker-entrypoint.sh]
  variables: [OPENSEARCH_JAVA_OPTS]
  script: |
    unset JAVA_TOOL_OPTIONS
    java -Xms1g -Xmx1g -XX:+UseG1GC $OPENSEARCH_JAVA_OPTS
- name: logstash-early
  images: [logstash/logstash, logstash/logstash-oss, logstash]
  tags: ['[5-7].*']
  optionsVariables: [LS_JAVA_OPTS]
  optionFiles: [/usr/share/logstash/config/jvm.options]
  collector: the image's jvm.options picks a collector
  script: |
    unset JAVA_TOOL_OPTIONS
    java -Xms1g -Xmx1g $LS_JAVA_OPTS
- name: logstash
  like: logstash-early
  images: [logstash/logstash, logstash/logstash-oss, logstash]
  commands: [bin/logstash]
  variables: [LS_JAVA_OPTS]
  collector: ''
- name: solr-early
  images: [solr]
  tags: ['[5-7]', '[5-7][.-]*']
  optionsVariables: [SOLR_OPTS]
  collector: the image picks a collector
  heap: Solr sizes its own heap
- name: solr
  images: [apache/solr, solr]
  commands: [solr-foreground, solr-precreate, solr-fg]
  variables: [SOLR_JAVA_MEM, SOLR_HEAP]
  optionsVariables: [SOLR_OPTS]
  optionFiles: [/etc/default/solr.in.sh]
  script: |
    heap=${SOLR_JAVA_MEM:--Xms512m -Xmx512m}
    if [ -n "$SOLR_HEAP" ]; then heap="-Xms$SOLR_HEAP -Xmx$SOLR_HEAP"; fi
    case " $* " in *" -m "*) heap=$(unknown "the size after -m") ;; esac
    java $heap ${GC_TUNE:--XX:+UseG1GC} $SOLR_OPTS
- name: graylog-early
  images: [graylog/graylog, graylog/graylog-enterprise]
  tags: ['[2-4].*']
  optionsVariables: [GRAYLOG_SERVER_JAVA_OPTS]
  collector: the image picks CMS where its JDK has it
  script: java $GRAYLOG_SERVER_JAVA_OPTS
- name: graylog
  images: [graylog/graylog, graylog/graylog-enterprise]
  variables: [GRAYLOG_SERVER_JAVA_OPTS]
  optionsVariables: [GRAYLOG_SERVER_JAVA_OPTS]
  keepsQuotes: true
  script: java -XX:+UnlockExperimentalVMOptions -XX:+UseG1GC $GRAYLOG_SERVER_JAVA_OPTS

# Messaging.

- name: strimzi-kafka-early
  images: [strimzi/kafka]
  tags: ['0.[12][0-9].*', '0.3[0-2].*']
  base: true
  jdk: 11
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  keepsQuotes: true
  # It asks a JVM for the heap at that percentage. Under Serial the answer leaves out a survivor space.
  script: |
    heap=$KAFKA_HEAP_OPTS
    if [ -z "$heap" ] && [ -n "$STRIMZI_DYNAMIC_HEAP_PERCENTAGE" ]; then
      memory=${ERGOGUARD_MEMORY_LIMIT:-$ERGOGUARD_NODE_MEMORY}
      size=$(bytes $(after -Xmx $JAVA_TOOL_OPTIONS))
      size=${size:-$((memory * STRIMZI_DYNAMIC_HEAP_PERCENTAGE / 100))}
      if [ ${ERGOGUARD_CPU_LIMIT:-2} -lt 2 ] || [ $memory -lt 1879048192 ]; then size=$((size * 29 / 30)); fi
      most=$(bytes ${STRIMZI_DYNAMIC_HEAP_MAX:-$size})
      mi=$(((size > most ? most : size) / 1048576))
      heap="-Xms${mi}m -Xmx${mi}m"
    fi
    java ${heap:--Xmx$(unknown "the image's default heap")} ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKA_OPTS
- name: strimzi-kafka-0.33
  like: strimzi-kafka-early
  images: [strimzi/kafka]
  tags: ['0.[34][0-9].*']
  jdk: 17
- name: strimzi-kafka
  like: strimzi-kafka-early
  images: [strimzi/kafka]
  commands: [kafka_run.sh, kafka_connect_run.sh, kafka_mirror_maker_2_run.sh, zookeeper_run.sh, cruise_control_run.sh]
  jdk: 21
- name: strimzi-operator-early
  images: [strimzi/operator]
  tags: ['0.1[0-9].*', '0.2[0-8].*']
  optionsVariables: [STRIMZI_JAVA_OPTS, JAVA_OPTS]
  keepsQuotes: true
  script: java $JAVA_OPTS $STRIMZI_JAVA_OPTS
- name: strimzi-operator-0.29
  like: strimzi-operator-early
  images: [strimzi/operator]
  tags: [0.29.*, 0.31.*]
  script: |
    case "$JAVA_OPTS $STRIMZI_JAVA_OPTS" in
      *M??RAMPercentage*) java $JAVA_OPTS $STRIMZI_JAVA_OPTS ;;
      *) java $JAVA_OPTS $STRIMZI_JAVA_OPTS -XX:MinRAMPercentage=10 -XX:MaxRAMPercentage=20 ;;
    esac
- name: strimzi-operator-0.30
  like: strimzi-operator-early
  images: [strimzi/operator]
  tags: [0.30.*]
  heap: Strimzi computes the heap
  script: |
    options="$JAVA_OPTS $STRIMZI_JAVA_OPTS"
    if [[ $options != *Xmx* && -n $ERGOGUARD_MEMORY_LIMIT && $ERGOGUARD_CGROUP = 2 ]]; then
      options="$options -Xmx$((ERGOGUARD_MEMORY_LIMIT / 5242880))m"
    fi
    java $options
- name: strimzi-operator
  like: strimzi-operator-early
  images: [strimzi/operator]
  commands: [cluster_operator_run.sh, topic_operator_run.sh, user_operator_run.sh]
  script: |
    case "$JAVA_OPTS $STRIMZI_JAVA_OPTS" in
      *M??RAMPercentage*) java $JAVA_OPTS $STRIMZI_JAVA_OPTS ;;
      *) java $JAVA_OPTS $STRIMZI_JAVA_OPTS -XX:MinRAMPercentage=15 -XX:MaxRAMPercentage=20 ;;
    esac
# Its launch script always fills KAFKA_JVM_PERFORMANCE_OPTS, which drops Kafka's G1.
- name: apache-kafka
  images: [apache/kafka]
  commands: [kafka/docker/run, kafka/docker/launch]
  jdk: 21
  outsideHeap: 260Mi
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  keepsQuotes: true
  script: |
    java ${KAFKA_HEAP_OPTS:--Xmx1G -Xms1G} $KAFKA_JVM_PERFORMANCE_OPTS $KAFKA_GC_LOG_OPTS $KAFKA_JMX_OPTS \
      $KAFKA_LOG4J_OPTS $KAFKA_OPTS
- name: kafka
  images: [bitnami*/kafka, confluentinc/cp-kafka, confluentinc/cp-enterprise-kafka,
           confluentinc/cp-server, kafka]
  commands: [kafka-server-start, kafka-server-start.sh, bitnami/scripts/kafka/run.sh]
  variables: [KAFKA_HEAP_OPTS, KAFKA_JVM_PERFORMANCE_OPTS]
  outsideHeap: 260Mi
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  keepsQuotes: true
  script: |
    heap=${KAFKA_HEAP_OPTS:--Xmx1G -Xms1G}
    if [ -n "$KAFKA_HEAP_OPTS_FILE" ]; then heap=$(cat "$KAFKA_HEAP_OPTS_FILE"); fi
    java $heap ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKA_GC_LOG_OPTS $KAFKA_JMX_OPTS $KAFKA_LOG4J_OPTS \
      $KAFKA_OPTS
- name: kafka-connect
  images: [confluentinc/cp-kafka-connect*, confluentinc/cp-server-connect*]
  commands: [connect-distributed, connect-distributed.sh, connect-standalone, connect-standalone.sh,
             connect-mirror-maker, connect-mirror-maker.sh]
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  keepsQuotes: true
  script: |
    java ${KAFKA_HEAP_OPTS:--Xms256M -Xmx2G} ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKA_GC_LOG_OPTS \
      $KAFKA_JMX_OPTS $KAFKA_LOG4J_OPTS $KAFKA_OPTS
- name: kafka-zookeeper
  images: [confluentinc/cp-zookeeper]
  commands: [zookeeper-server-start, zookeeper-server-start.sh]
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  keepsQuotes: true
  script: |
    java ${KAFKA_HEAP_OPTS:--Xmx512M -Xms512M} ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKA_GC_LOG_OPTS \
      $KAFKA_JMX_OPTS $KAFKA_LOG4J_OPTS $KAFKA_OPTS
- name: debezium-connect
  images: [debezium/connect, debezium/connect-base]
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  keepsQuotes: true
  script: |
    java ${HEAP_OPTS:-${KAFKA_HEAP_OPTS:--Xms256M -Xmx2G}} ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} \
      $KAFKA_GC_LOG_OPTS $KAFKA_JMX_OPTS $KAFKA_OPTS
- name: schema-registry
  images: [confluentinc/cp-schema-registry]
  commands: [schema-registry-start]
  variables: [SCHEMA_REGISTRY_HEAP_OPTS]
  optionsVariables: [SCHEMA_REGISTRY_OPTS]
  keepsQuotes: true
  script: |
    java ${SCHEMA_REGISTRY_HEAP_OPTS:--Xmx512M} ${SCHEMA_REGISTRY_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} \
      $SCHEMA_REGISTRY_JMX_OPTS $SCHEMA_REGISTRY_OPTS
- name: kafka-rest
  images: [confluentinc/cp-kafka-rest]
  commands: [kafka-rest-start]
  variables: [KAFKAREST_HEAP_OPTS]
  optionsVariables: [KAFKAREST_OPTS]
  keepsQuotes: true
  script: |
    java ${KAFKAREST_HEAP_OPTS:--Xmx256M} ${KAFKAREST_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKAREST_JMX_OPTS \
      $KAFKAREST_OPTS
- name: ksqldb-early
  images: [confluentinc/cp-ksql*-server]
  tags: ['[56].*', '7.[0-2].*']
  jdk: 11
  optionsVariables: [KSQL_OPTS]
  keepsQuotes: true
  script: |
    java ${KSQL_HEAP_OPTS:--Xmx3g} ${KSQL_JVM_PERFORMANCE_OPTS:--XX:+UseConcMarkSweepGC} $KSQL_JMX_OPTS $KSQL_OPTS
- name: ksqldb
  images: [confluentinc/cp-ksql*-server]
  commands: [ksql-server-start]
  variables: [KSQL_HEAP_OPTS]
  optionsVariables: [KSQL_OPTS]
  keepsQuotes: true
  script: java ${KSQL_HEAP_OPTS:--Xmx3g} ${KSQL_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KSQL_JMX_OPTS $KSQL_OPTS
- name: kafdrop
  images: [obsidiandynamics/kafdrop]
  optionsVariables: [JVM_OPTS]
  keepsQuotes: true
  script: java $JVM_OPTS
- name: akhq
  images: [tchiotludo/akhq]
  optionFiles: [/app/jvm.options]
  keepsQuotes: true
  script: java $JAVA_OPTS
# They take the broker's variables, which matters where a probe runs one.
- name: kafka-tools
  commands: [kafka-acls*, kafka-broker-api-versions*, kafka-cluster, kafka-cluster.sh, kafka-configs*, kafka-console-*,
             kafka-consumer-groups*, kafka-features*, kafka-log-dirs*, kafka-metadata-quorum*,
             kafka-storage, kafka-storage.sh, kafka-topics, kafka-topics.sh, zookeeper-shell*]
  shortLived: true
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  heap: each of Kafka's tools has a default heap of its own
  keepsQuotes: true
  script: java $KAFKA_HEAP_OPTS ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKA_JMX_OPTS $KAFKA_OPTS
- name: client-tools
  commands: [zkCli.sh, nodetool, kcadm.sh, jenkins-plugin-cli, elasticsearch-keystore, elasticsearch-plugin,
             opensearch-keystore, opensearch-plugin, logstash-plugin, pulsar-admin, pulsar-client]
  shortLived: true
  collector: the tool may pick a collector
  heap: the tool may set the heap

- name: zookeeper-3.4
  images: [zookeeper]
  tags: ['3.[34]', '3.[34].*']
  optionsVariables: [JVMFLAGS]
  optionFiles: [/conf/java.env]
  keepsQuotes: true
  script: java $SERVER_JVMFLAGS $JVMFLAGS
- name: zookeeper
  like: zookeeper-3.4
  images: [zookeeper]
  commands: [zkServer.sh]
  variables: [ZK_SERVER_HEAP, SERVER_JVMFLAGS]
  script: java -Xmx${ZK_SERVER_HEAP:-1000}m $SERVER_JVMFLAGS $JVMFLAGS
- name: pulsar-early
  images: [apachepulsar/pulsar, apachepulsar/pulsar-all]
  tags: ['2.[0-8].*']
  base: true
  optionsVariables: [PULSAR_MEM, _JAVA_OPTIONS]
  optionFiles: [/pulsar/conf/pulsar_env.sh, /pulsar/conf/bkenv.sh]
  keepsQuotes: true
  script: |
    gc=${PULSAR_GC:--XX:+UseG1GC -XX:ParallelGCThreads=32 -XX:ConcGCThreads=32}
    if [ "$1" = bookie ]; then
      exec java $OPTS $PULSAR_EXTRA_OPTS ${BOOKIE_MEM:-${PULSAR_MEM:--Xms2g -Xmx2g -XX:MaxDirectMemorySize=2g}} \
        ${BOOKIE_GC:-$gc}
    fi
    java $OPTS $PULSAR_EXTRA_OPTS ${PULSAR_MEM:--Xms2g -Xmx2g -XX:MaxDirectMemorySize=4g} $gc
# Its branch ends with a script that gives a bookie neither BOOKIE_MEM nor BOOKIE_GC.
- name: pulsar-2.9
  like: pulsar-early
  images: [apachepulsar/pulsar, apachepulsar/pulsar-all]
  tags: [2.9.*]
  script: |
    if [ "$1" = bookie ]; then exec java $OPTS ${BOOKIE_EXTRA_OPTS:-$PULSAR_EXTRA_OPTS} $(unknown "bkenv.sh"); fi
    java $OPTS $PULSAR_EXTRA_OPTS ${PULSAR_MEM:--Xms2g -Xmx2g -XX:MaxDirectMemorySize=4g} \
      ${PULSAR_GC:--XX:+UseG1GC -XX:ParallelGCThreads=32 -XX:ConcGCThreads=32}
- name: pulsar-2.10
  like: pulsar-early
  images: [apachepulsar/pulsar, apachepulsar/pulsar-all]
  tags: [2.10.*]
  optionsVariables: [PULSAR_EXTRA_OPTS]
  script: |
    gc=${PULSAR_GC:--XX:+UseG1GC -XX:ParallelGCThreads=32 -XX:ConcGCThreads=32}
    if [ "$1" = bookie ]; then
      exec java $OPTS ${BOOKIE_MEM:-${PULSAR_MEM:--Xms2g -Xmx2g -XX:MaxDirectMemorySize=2g}} ${BOOKIE_GC:-$gc} \
        ${BOOKIE_EXTRA_OPTS:-$PULSAR_EXTRA_OPTS}
    fi
    java $OPTS ${PULSAR_MEM:--Xms2g -Xmx2g -XX:MaxDirectMemorySize=4g} $gc $PULSAR_EXTRA_OPTS
- name: pulsar
  like: pulsar-2.10
  images: [apachepulsar/pulsar, apachepulsar/pulsar-all]
  commands: [bin/pulsar]
  script: |
    gc=${PULSAR_GC:--XX:+UseZGC -XX:+AlwaysPreTouch}
    if [ "$1" = bookie ]; then
      exec java $OPTS ${BOOKIE_MEM:-${PULSAR_MEM:--Xms2g -Xmx2g -XX:MaxDirectMemorySize=2g}} ${BOOKIE_GC:-$gc} \
        ${BOOKIE_EXTRA_OPTS:-$PULSAR_EXTRA_OPTS}
    fi
    java $OPTS ${PULSAR_MEM:--Xms2g -Xmx2g -XX:MaxDirectMemorySize=4g} $gc $PULSAR_EXTRA_OPTS
# The image sets ACTIVEMQ_OPTS, at first with no heap in it.
- name: activemq-early
  images: [apache/activemq-classic]
  tags: ['5.1[78].*', '5.19.[0-2]', 6.0.*, 6.1.0]
  optionsVariables: [ACTIVEMQ_OPTS, _JAVA_OPTIONS]
  script: unset ACTIVEMQ_OPTS_MEMORY && java $ACTIVEMQ_OPTS
- name: activemq-6.1
  like: activemq-early
  images: [apache/activemq-classic]
  tags: [6.1.*, 6.2.0]
  script: unset ACTIVEMQ_OPTS_MEMORY && java ${ACTIVEMQ_OPTS:--Xms64M -Xmx1G}
- name: activemq
  like: activemq-early
  images: [apache/activemq-classic]
  optionsVariables: [ACTIVEMQ_OPTS, ACTIVEMQ_OPTS_MEMORY]
  script: java ${ACTIVEMQ_OPTS:-${ACTIVEMQ_OPTS_MEMORY:--Xms64M -Xmx1G}}

# Data.

- name: cassandra-3
  images: [cassandra]
  tags: ['[23]', '[23].*']
  jdk: 8
  optionsVariables: [JVM_EXTRA_OPTS]
  optionFiles: [/etc/cassandra]
  keepsQuotes: true
  script: |
    gc="-XX:+UseG1GC -XX:G1HeapRegionSize=16m"
    if [ $ERGOGUARD_JDK -lt 17 ]; then gc=-XX:+UseConcMarkSweepGC; fi
    half=$((ERGOGUARD_NODE_MEMORY / 2097152))
    size=${MAX_HEAP_SIZE:-$((half > 16384 ? 8192 : half > 2048 ? half / 2 : half > 1024 ? 1024 : half))M}
    case $JVM_OPTS in *Xm[sx]*) size= ;; esac
    java $JVM_OPTS -XX:+AlwaysPreTouch $gc ${size:+-Xms$size -Xmx$size} $JVM_EXTRA_OPTS
- name: cassandra-4
  like: cassandra-3
  images: [cassandra]
  tags: ['4', '4[.-]*']
  jdk: 11
- name: cassandra-5.0.0
  like: cassandra-3
  images: [cassandra]
  tags: ['5.0.[0-4]', '5.0.[0-4]-*']
  jdk: 17
- name: cassandra
  like: cassandra-3
  images: [cassandra]
  commands: [bin/cassandra]
  variables: [JVM_EXTRA_OPTS]
  jdk: 17
  script: |
    half=$((ERGOGUARD_NODE_MEMORY / 2097152))
    size=${MAX_HEAP_SIZE:-$((half > 31744 ? 31744 : half))M}
    workers="-XX:ParallelGCThreads=$ERGOGUARD_NODE_CPUS -XX:ConcGCThreads=$ERGOGUARD_NODE_CPUS"
    case $JVM_OPTS in *-Xm[sx]*) size= ;; esac
    case $JVM_OPTS in *GCThreads*) workers= ;; esac
    java $JVM_OPTS -XX:+AlwaysPreTouch -XX:+UseG1GC -XX:G1HeapRegionSize=16m ${size:+-Xms$size -Xmx$size} \
      $workers $JVM_EXTRA_OPTS
- name: hazelcast-early
  images: [hazelcast/hazelcast, hazelcast/hazelcast-enterprise]
  tags: [3.*]
  collector: the image may pick a collector
  heap: the image may set the heap
- name: hazelcast-4.0
  images: [hazelcast/hazelcast, hazelcast/hazelcast-enterprise]
  tags: ['4.[01]', '4.0.[1-3]']
  optionsVariables: [JAVA_OPTS]
  script: java ${JAVA_OPTS_DEFAULT--XX:MaxRAMPercentage=80.0 -XX:+UseParallelGC} $JAVA_OPTS
- name: hazelcast-4
  like: hazelcast-4.0
  images: [hazelcast/hazelcast, hazelcast/hazelcast-enterprise]
  tags: [4.*]
  script: java ${JAVA_OPTS_DEFAULT--XX:MaxRAMPercentage=80.0} $JAVA_OPTS
- name: hazelcast
  like: hazelcast-4.0
  images: [hazelcast/hazelcast, hazelcast/hazelcast-enterprise]
  optionFiles: [/opt/hazelcast/config/jvm.options]
  script: |
    java ${JAVA_OPTS_DEFAULT--XX:MaxRAMPercentage=80.0} $JAVA_OPTS ${MIN_HEAP_SIZE:+-Xms$MIN_HEAP_SIZE} \
      ${MAX_HEAP_SIZE:+-Xmx$MAX_HEAP_SIZE}
- name: hazelcast-management-center
  images: [hazelcast/management-center]
  tags: ['4.202*', '5.0', 5.0.*]
  optionsVariables: [JAVA_OPTS]
  script: |
    if [ "$CONTAINER_SUPPORT" != false ]; then exec java $JAVA_OPTS -XX:MaxRAMPercentage=80; fi
    java $JAVA_OPTS ${MIN_HEAP_SIZE:+-Xms$MIN_HEAP_SIZE} ${MAX_HEAP_SIZE:+-Xmx$MAX_HEAP_SIZE}
- name: trino
  images: [trinodb/trino, trinodb/trino-core]
  commands: [run-trino]
  outsideHeap: 326Mi
  script: |
    if [ -f /etc/trino/jvm.config ]; then
      java @/etc/trino/jvm.config
    else
      java -XX:InitialRAMPercentage=80 -XX:MaxRAMPercentage=80 -XX:G1HeapRegionSize=32M
    fi
- name: flink-1
  images: [apache/flink, flink]
  tags: ['1.*']
  outsideHeap: 330Mi
  optionsVariables: [FLINK_ENV_JAVA_OPTS]
  optionFiles: [/opt/flink/conf]
  collector: Flink's config may pick a collector
  heap: Flink computes the heap from its own memory settings
  # Only the process size is followed. Flink's fractions are floats: 0.1 is 13421773 / 2^27.
  script: |
    case $1 in
      taskmanager) role=taskmanager size=1728m ;;
      jobmanager | standalone-job) role=jobmanager size=1600m ;;
      *) exec java $JVM_ARGS $FLINK_ENV_JAVA_OPTS ;;
    esac
    if [ -f /opt/flink/conf/config.yaml ] || [ -f /opt/flink/conf/flink-conf.yaml ]; then size=; fi
    stated=$(after $role.memory.process.size: $FLINK_PROPERTIES)
    size=$(bytes ${stated:-$size})
    case $FLINK_PROPERTIES in *$role.memory.[!p]*) size= ;; esac
    case $* in *.memory.*) size= ;; esac
    heap=0
    if [ -n "$size" ]; then
      overhead=$((size / 1024 * 13421773 / 131072))
      size=$((size - 268435456 - (overhead < 201326592 ? 201326592 : overhead > 1073741824 ? 1073741824 : overhead)))
      heap=$((size - 134217728))
      network=$((size * 13421773 / 134217728))
      if [ $role = taskmanager ]; then
        heap=$((heap - size * 13421773 / 33554432 - (network < 67108864 ? 67108864 : network)))
      fi
    fi
    if [ $heap -gt 134217728 ]; then heap="-Xmx$heap -Xms$heap"; else heap=; fi
    java $JVM_ARGS $heap $FLINK_ENV_JAVA_OPTS
- name: flink
  like: flink-1
  images: [apache/flink, flink]
  variables: [FLINK_PROPERTIES]
  collector: ''
- name: spark
  images: [apache/spark, apache/spark-py, apache/spark-r, library/spark]
  commands: [spark-class, spark-submit]
  variables: [SPARK_JAVA_OPT_*, SPARK_EXECUTOR_MEMORY]
  outsideHeap: 421Mi
  optionsVariables: [_JAVA_OPTIONS]
  collector: Spark's config may pick a collector
  heap: Spark sets the heap from its own memory settings
  script: |
    if [ "$1" != executor ] || [ -z "$SPARK_EXECUTOR_MEMORY" ]; then exec java; fi
    options=
    for tens in '' 1 2 3; do
      for ones in 0 1 2 3 4 5 6 7 8 9; do options="$options $(printenv SPARK_JAVA_OPT_$tens$ones)"; done
    done
    java $options -Xms$SPARK_EXECUTOR_MEMORY -Xmx$SPARK_EXECUTOR_MEMORY

# Other services.

# Of its three JVMs, the one with the largest heap is judged.
- name: sonarqube
  images: [sonarqube]
  optionsVariables: [SONAR_WEB_JAVAOPTS]
  collector: it runs several JVMs, each with options of its own
  heap: it runs several JVMs, each with options of its own
  noInjection: JAVA_TOOL_OPTIONS reaches SonarQube's launcher only
  script: |
    most=0 largest=
    for options in "$SONAR_WEB_JAVAOPTS" "$SONAR_CE_JAVAOPTS" "$SONAR_SEARCH_JAVAOPTS"; do
      size=$(bytes $(after -Xmx $options))
      if [ ${size:-0} -gt $most ]; then most=$size largest=$options; fi
    done
    java $largest
- name: nexus-3.3
  images: [sonatype/nexus3]
  tags: ['3.[3-9].*', '3.1[0-9].*', '3.2[0-3].*']
  jdk: 8
  optionsVariables: [INSTALL4J_ADD_VM_PARAMS]
  collector: the image may pick a collector
  heap: the image sets the heap
  script: java ${INSTALL4J_ADD_VM_PARAMS--Xms1200m -Xmx1200m}
- name: nexus-3.24
  like: nexus-3.3
  images: [sonatype/nexus3]
  tags: ['3.[2-6][0-9].*', 3.70.*]
  script: java ${INSTALL4J_ADD_VM_PARAMS--Xms2703m -Xmx2703m -XX:MaxDirectMemorySize=2703m}
- name: nexus
  images: [sonatype/nexus3]
  variables: [INSTALL4J_ADD_VM_PARAMS]
  optionsVariables: [INSTALL4J_ADD_VM_PARAMS]
  collector: the image may pick a collector
  heap: the image sets the heap
  script: java $INSTALL4J_ADD_VM_PARAMS
- name: zipkin-early
  images: [openzipkin/zipkin]
  tags: ['2', '2.2[4-9]*', '3.[0-2]', '3.[0-2].*']
  optionsVariables: [JAVA_OPTS, _JAVA_OPTIONS]
  keepsQuotes: true
  script: |
    if [ "${STORAGE_TYPE:-mem}" = mem ]; then size=128m; else size=64m; fi
    java $MODULE_OPTS ${JAVA_OPTS:--Xms$size -Xmx$size}
- name: zipkin
  like: zipkin-early
  images: [openzipkin/zipkin]
  tags: ['3', 3.*, latest]
  script: |
    if [ "${STORAGE_TYPE:-mem}" = mem ]; then size=160m; else size=96m; fi
    java $MODULE_OPTS ${JAVA_OPTS:--Xms$size -Xmx$size}
- name: zipkin-slim-early
  like: zipkin-early
  images: [openzipkin/zipkin-slim]
  tags: ['2', '2.2[4-9]*', '3.[0-2]', '3.[0-2].*']
  script: |
    if [ "${STORAGE_TYPE:-mem}" = mem ]; then size=128m; else size=32m; fi
    java ${JAVA_OPTS:--Xms$size -Xmx$size}
- name: zipkin-slim
  like: zipkin-early
  images: [openzipkin/zipkin-slim]
  tags: ['3', 3.*, latest]
  script: |
    if [ "${STORAGE_TYPE:-mem}" = mem ]; then size=160m; else size=64m; fi
    java ${JAVA_OPTS:--Xms$size -Xmx$size}
- name: wiremock
  images: [wiremock/wiremock]
  keepsQuotes: true
  script: java $JAVA_OPTS
- name: selenium
  images: [selenium/hub, selenium/router, selenium/distributor, selenium/event-bus, selenium/sessions,
           selenium/session-queue]
  optionsVariables: [JAVA_OPTS, SE_JAVA_OPTS]
  keepsQuotes: true
  script: java ${JAVA_OPTS:-$SE_JAVA_OPTS}
- name: selenium-node
  like: selenium
  images: [selenium/node-*, selenium/standalone-*]
  heap: the node shares its memory with a browser
- name: flyway
  images: [flyway/flyway]
  shortLived: true
  keepsQuotes: true
  script: java $JAVA_ARGS
- name: zeebe
  images: [camunda/zeebe]
  script: java $JAVA_OPTS
- name: camunda-7
  images: [camunda/camunda-bpm-platform]
  tags: [7.*, tomcat*, latest]
  script: java $JAVA_OPTS $CATALINA_OPTS
- name: metabase
  images: [metabase/metabase, metabase/metabase-enterprise]
  collector: some releases of Metabase pick ZGC
  script: java $JAVA_OPTS -XX:+IgnoreUnrecognizedVMOptions
- name: nifi
  images: [apache/nifi]
  optionsVariables: [_JAVA_OPTIONS]
  optionFiles: [/opt/nifi/nifi-current/conf/bootstrap.conf]
  heap: NiFi's bootstrap.conf sets the heap
  script: java ${NIFI_JVM_HEAP_INIT:+-Xms$NIFI_JVM_HEAP_INIT} ${NIFI_JVM_HEAP_MAX:+-Xmx$NIFI_JVM_HEAP_MAX}

# Known to be JVMs. Their start scripts were not read, or differ from release to release.

- name: unverified
  images: [apache/activemq-artemis, apache/druid, apache/hadoop, apache/hive, apache/nifi-registry, apache/tika,
           apache/zeppelin, apacheignite/ignite, apachepinot/pinot, atlassian/bamboo, atlassian/bitbucket,
           atlassian/confluence*, atlassian/jira-*, camunda/camunda*, confluentinc/cp-enterprise-control-center,
           confluentinc/ksqldb-server, debezium/server, gerritcodereview/gerrit, gocd/gocd-server,
           hazelcast/management-center, hivemq/hivemq*, infinispan/server, itzg/minecraft-server,
           jaegertracing/spark-dependencies, jetbrains/teamcity-server, jfrog/artifactory-oss, jfrog/artifactory-pro,
           kafbat/kafka-ui, keycloak/keycloak-operator, library/neo4j, library/tomee, liquibase/liquibase,
           openzipkin/zipkin, openzipkin/zipkin-slim, prestodb/presto, prom/cloudwatch-exporter, provectuslabs/kafka-ui,
           rhbk/keycloak-rhel*, rundeck/rundeck, springcloud/spring-cloud-dataflow-server,
           springcloud/spring-cloud-skipper-server, wildfly/wildfly-runtime]
  commands: [bin/bookkeeper, bin/standalone.sh]
  collector: the image may pick a collector
  heap: the image may set the heap

# Launchers that hide under an application's own name. Products built on them stand above.

- name: fabric8
  images: [fabric8/java-*, fabric8/s2i-java]
  commands: [deployments/run-java.sh]
  labels: [io.fabric8.s2i.version.java]
  base: true
  optionsVariables: [JAVA_OPTIONS]
  collector: run-java.sh picks Parallel where it takes the JDK to be older than 10
  heap: run-java.sh sets the heap where it takes the JDK to be older than 10
  noInjection: JAVA_TOOL_OPTIONS breaks how run-java.sh reads the JDK's version
  script: java $JAVA_OPTIONS
- name: redhat
  images: [ubi9/openjdk-*, ubi1*/openjdk-*]
  labels: ['com.redhat.component=openjdk-*-ubi9-container', 'com.redhat.component=openjdk-*-ubi10-container']
  base: true
  optionsVariables: [JAVA_OPTS, JAVA_OPTS_APPEND]
  keepsQuotes: true
  script: |
    ratio=${JAVA_MAX_MEM_RATIO:-80} heap=
    if [ "$ratio" != 0 ]; then heap=-XX:MaxRAMPercentage=${ratio%.*}.0; fi
    java ${JAVA_OPTS-$heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND}
# Up to 1.14 the script finds the limit only under cgroup v1. Up to 1.16 its options follow JAVA_OPTS.
- name: redhat-ubi8-runtime-1.14
  like: redhat
  images: [ubi8/openjdk-*-runtime]
  tags: &to-1-14 ['1.[0-9]', '1.[0-9]-*', '1.1[0-4]', '1.1[0-4]-*']
  optionsVariables: [JAVA_OPTS_APPEND]
  script: |
    ratio=${JAVA_MAX_MEM_RATIO:-50} heap=
    if [[ $ERGOGUARD_CGROUP = 1 && -n $ERGOGUARD_MEMORY_LIMIT && $ratio != 0 &&
          ${JAVA_OPTS:-$JAVA_OPTIONS} != *-Xmx* ]]; then
      heap=-Xmx$(((ERGOGUARD_MEMORY_LIMIT * ${ratio%.*} / 100 + 524288) / 1048576))m
    fi
    java $JAVA_OPTS $heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND
- name: redhat-ubi8-runtime-1.16
  like: redhat-ubi8-runtime-1.14
  images: [ubi8/openjdk-*-runtime]
  tags: &to-1-16 ['1.1[56]', '1.1[56]-*']
  script: |
    ratio=${JAVA_MAX_MEM_RATIO:-50} heap=
    if [ "$ratio" != 0 ]; then heap=-XX:MaxRAMPercentage=${ratio%.*}.0; fi
    java $JAVA_OPTS $heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND
- name: redhat-ubi8-runtime
  like: redhat
  images: [ubi8/openjdk-*-runtime]
  tags: [1.*, latest]
# The builder images start through a script that takes JAVA_OPTIONS for an unset JAVA_OPTS.
- name: redhat-ubi8-1.14
  like: redhat-ubi8-runtime-1.14
  images: [ubi8/openjdk-*]
  tags: *to-1-14
  script: |
    options=${JAVA_OPTS-$JAVA_OPTIONS} ratio=${JAVA_MAX_MEM_RATIO:-50} heap=
    if [[ $ERGOGUARD_CGROUP = 1 && -n $ERGOGUARD_MEMORY_LIMIT && $ratio != 0 && $options != *-Xmx* ]]; then
      heap=-Xmx$(((ERGOGUARD_MEMORY_LIMIT * ${ratio%.*} / 100 + 524288) / 1048576))m
    fi
    java $options $heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND
- name: redhat-ubi8-1.16
  like: redhat-ubi8-1.14
  images: [ubi8/openjdk-*]
  tags: *to-1-16
  script: |
    ratio=${JAVA_MAX_MEM_RATIO:-50} heap=
    if [ "$ratio" != 0 ]; then heap=-XX:MaxRAMPercentage=${ratio%.*}.0; fi
    java ${JAVA_OPTS-$JAVA_OPTIONS} $heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND
- name: redhat-ubi8
  like: redhat
  images: [ubi8/openjdk-*]
  tags: [1.*, latest]
  optionsVariables: [JAVA_OPTS, JAVA_OPTIONS, JAVA_OPTS_APPEND]
  script: |
    ratio=${JAVA_MAX_MEM_RATIO:-80} heap=
    if [ "$ratio" != 0 ]; then heap=-XX:MaxRAMPercentage=${ratio%.*}.0; fi
    java ${JAVA_OPTS-${JAVA_OPTIONS-$heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND}}
- name: redhat-rhel7
  like: redhat-ubi8-1.14
  images: [openjdk/openjdk-*-rhel7]
- name: redhat-rhel7-jdk8
  like: redhat-ubi8-1.14
  images: [redhat-openjdk-18/openjdk18-openshift]
  jdk: 8
# An application's own name, or a digest, does not tell the release.
- name: redhat-based
  like: redhat
  images: [ubi8/openjdk-*]
  commands: [java/run/run-java.sh, s2i/run]
  variables: [GC_CONTAINER_OPTIONS, GC_MAX_METASPACE_SIZE, JAVA_OPTS_APPEND, JAVA_MAX_MEM_RATIO, JAVA_APP_JAR,
              JBOSS_CONTAINER_JAVA_RUN_MODULE]
  hints: [QUARKUS_*]
  annotations: [app.quarkus.io/*]
  script: |
    ratio=${JAVA_MAX_MEM_RATIO:-80} heap=
    if [ "$ratio" != 0 ]; then heap=-XX:MaxRAMPercentage=${ratio%.*}.0; fi
    java ${JAVA_OPTS-$heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND} \
      ${JAVA_OPTS+$(unknown "what older Red Hat images add to JAVA_OPTS")}
- name: paketo
  variables: [BPL_JVM_*, BPL_JAVA_*, BPL_SPRING_*, BPL_JMX_*, BPL_JFR_*, BPL_HEAP_DUMP_PATH]
  labels: [org.springframework.boot.version, 'io.buildpacks.build.metadata=*paketo-buildpacks/executable-jar*',
           'io.buildpacks.build.metadata=*paketo-buildpacks/bellsoft-liberica*']
  heap: Paketo's memory calculator sets -Xmx
  # What the Pod leaves open is taken at its least: 50 threads, and no classes.
  script: |
    options="$JAVA_TOOL_OPTIONS $JAVA_OPTS" added=
    if [[ $ERGOGUARD_JDK -lt 17 && $options != *ActiveProcessorCount* ]]; then
      added=-XX:ActiveProcessorCount=$ERGOGUARD_NODE_CPUS
    fi
    limit=$ERGOGUARD_MEMORY_LIMIT heap=$(bytes $(after -Xmx $options))
    if [ -n "$limit" ] && [ "$BPL_LOW_MEMORY_PROFILE_DISABLED" != false ]; then
      stack=$(bytes $(after -Xss $options)) code=$(bytes $(after -XX:ReservedCodeCacheSize= $options))
      direct=$(bytes $(after -XX:MaxDirectMemorySize= $options)) meta=$(bytes $(after -XX:MaxMetaspaceSize= $options))
      aside=$((${stack:-1048576} * ${BPL_JVM_THREAD_COUNT:-50} + ${code:-251658240} + ${direct:-10485760}))
      aside=$((aside + ${meta:-14000000 + 5800 * ${BPL_JVM_LOADED_CLASS_COUNT:-0}}))
      aside=$((aside + limit * ${BPL_JVM_HEAD_ROOM:-0} / 100))
      if [[ $aside -lt $limit && -z $heap && -n $BPL_JVM_THREAD_COUNT && -n $meta$BPL_JVM_LOADED_CLASS_COUNT ]]; then
        heap=$(((limit - aside) / 1024))K added="$added -Xmx$heap"
      fi
    fi
    java $JAVA_OPTS $added
