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

# Products.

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
  script: java $JAVA_OPTIONS
- name: wildfly
  images: [wildfly/wildfly, jboss/wildfly]
  optionsVariables: [JAVA_OPTS, _JAVA_OPTIONS]
  script: java ${JAVA_OPTS:--Xms64m -Xmx512m}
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

- name: elasticsearch-early
  images: [elasticsearch/elasticsearch, elasticsearch/elasticsearch-oss, elasticsearch]
  tags: ['[56].*', '7.[0-6].*']
  optionsVariables: [ES_JAVA_OPTS]
  optionFiles: [/usr/share/elasticsearch/config/jvm.options, /usr/share/elasticsearch/config/jvm.options.d]
  collector: the image's jvm.options picks a collector
  heap: Elasticsearch sizes its own heap
  script: |
    unset JAVA_TOOL_OPTIONS
    java $ES_JAVA_OPTS
- name: elasticsearch
  like: elasticsearch-early
  images: [elasticsearch/elasticsearch, elasticsearch/elasticsearch-oss, elasticsearch/elasticsearch-ubi*,
           elasticsearch/elasticsearch-wolfi, elasticsearch]
  commands: [bin/elasticsearch]
  variables: [ES_JAVA_OPTS]
  collector: ''
  script: |
    unset JAVA_TOOL_OPTIONS
    java -XX:+UseG1GC $ES_JAVA_OPTS
- name: opensearch
  images: [opensearchproject/opensearch, opensearch]
  commands: [bin/opensearch, opensearch-docker-entrypoint.sh]
  variables: [OPENSEARCH_JAVA_OPTS]
  optionsVariables: [OPENSEARCH_JAVA_OPTS]
  optionFiles: [/usr/share/opensearch/config/jvm.options, /usr/share/opensearch/config/jvm.options.d]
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
    case " $* " in *" -m "*) heap=$(the size after -m) ;; esac
    java $heap ${GC_TUNE:--XX:+UseG1GC} $SOLR_OPTS

- name: strimzi-kafka
  images: [strimzi/kafka]
  commands: [kafka_run.sh, kafka_connect_run.sh, kafka_mirror_maker_2_run.sh, zookeeper_run.sh]
  base: true
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  heap: Strimzi computes the heap
  keepsQuotes: true
  script: java $KAFKA_HEAP_OPTS ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKA_OPTS
- name: strimzi-operator
  images: [strimzi/operator]
  commands: [cluster_operator_run.sh, topic_operator_run.sh, user_operator_run.sh]
  optionsVariables: [JAVA_OPTS]
  script: |
    case $JAVA_OPTS in
      *M??RAMPercentage*) java $JAVA_OPTS ;;
      *) java $JAVA_OPTS -XX:MinRAMPercentage=15 -XX:MaxRAMPercentage=20 ;;
    esac
- name: kafka
  images: [apache/kafka, bitnami*/kafka, confluentinc/cp-kafka, confluentinc/cp-enterprise-kafka,
           confluentinc/cp-server, kafka]
  commands: [kafka-server-start, kafka-server-start.sh, bitnami/scripts/kafka/run.sh]
  variables: [KAFKA_HEAP_OPTS, KAFKA_JVM_PERFORMANCE_OPTS]
  optionsVariables: [KAFKA_JVM_PERFORMANCE_OPTS, KAFKA_OPTS]
  keepsQuotes: true
  script: |
    heap=${KAFKA_HEAP_OPTS:--Xmx1G -Xms1G}
    if [ -n "$KAFKA_HEAP_OPTS_FILE" ]; then heap=$(cat "$KAFKA_HEAP_OPTS_FILE"); fi
    java $heap ${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseG1GC} $KAFKA_GC_LOG_OPTS $KAFKA_JMX_OPTS $KAFKA_LOG4J_OPTS \
      $KAFKA_OPTS
- name: kafka-connect
  images: [confluentinc/cp-kafka-connect*, confluentinc/cp-server-connect*]
  commands: [connect-distributed, connect-distributed.sh]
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
- name: schema-registry
  images: [confluentinc/cp-schema-registry]
  commands: [schema-registry-start]
  variables: [SCHEMA_REGISTRY_HEAP_OPTS]
  optionsVariables: [SCHEMA_REGISTRY_OPTS]
  collector: the image picks a collector
  heap: the image sets the heap
  keepsQuotes: true
  script: |
    java $SCHEMA_REGISTRY_HEAP_OPTS $SCHEMA_REGISTRY_JVM_PERFORMANCE_OPTS $SCHEMA_REGISTRY_JMX_OPTS $SCHEMA_REGISTRY_OPTS
- name: client-tools
  commands: [kafka-acls*, kafka-broker-api-versions*, kafka-configs*, kafka-console-*, kafka-consumer-groups*,
             kafka-storage, kafka-storage.sh, kafka-topics, kafka-topics.sh, zookeeper-shell*, zkCli.sh, nodetool,
             kcadm.sh, jenkins-plugin-cli, elasticsearch-keystore, elasticsearch-plugin, opensearch-keystore,
             opensearch-plugin, logstash-plugin, pulsar-admin, pulsar-client]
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
- name: pulsar
  images: [apachepulsar/pulsar, apachepulsar/pulsar-all]
  commands: [bin/pulsar]
  base: true
  optionsVariables: [PULSAR_EXTRA_OPTS]
  collector: the image picks a collector unless PULSAR_GC is set
  heap: the image sets the heap
  script: |
    case $1 in
      bookie | autorecovery) java ${BOOKIE_MEM:-$PULSAR_MEM} ${BOOKIE_GC:-$PULSAR_GC} $PULSAR_EXTRA_OPTS ;;
      *) java $PULSAR_MEM $PULSAR_GC $PULSAR_EXTRA_OPTS ;;
    esac
- name: cassandra
  images: [cassandra]
  commands: [bin/cassandra]
  variables: [JVM_EXTRA_OPTS]
  optionsVariables: [JVM_EXTRA_OPTS]
  collector: the image's option files pick a collector
  heap: Cassandra sizes its heap from the node's memory
  script: java ${MAX_HEAP_SIZE:+-Xms$MAX_HEAP_SIZE -Xmx$MAX_HEAP_SIZE} $JVM_OPTS $JVM_EXTRA_OPTS
- name: hazelcast-early
  images: [hazelcast/hazelcast, hazelcast/hazelcast-enterprise]
  tags: [3.*, 4.0*, 4.1*]
  collector: the image may pick a collector
  heap: the image may set the heap
- name: hazelcast
  images: [hazelcast/hazelcast, hazelcast/hazelcast-enterprise]
  optionsVariables: [JAVA_OPTS]
  optionFiles: [/opt/hazelcast/config/jvm.options]
  script: |
    java -XX:MaxRAMPercentage=80.0 $JAVA_OPTS ${MIN_HEAP_SIZE:+-Xms$MIN_HEAP_SIZE} ${MAX_HEAP_SIZE:+-Xmx$MAX_HEAP_SIZE}
- name: trino
  images: [trinodb/trino, trinodb/trino-core]
  commands: [run-trino]
  script: |
    if [ -f /etc/trino/jvm.config ]; then
      java @/etc/trino/jvm.config
    else
      java -XX:InitialRAMPercentage=80 -XX:MaxRAMPercentage=80 -XX:G1HeapRegionSize=32M
    fi
- name: sonarqube
  images: [sonarqube]
  optionsVariables: [SONAR_WEB_JAVAOPTS]
  collector: it runs several JVMs, each with options of its own
  heap: it runs several JVMs, each with options of its own
  noInjection: JAVA_TOOL_OPTIONS reaches SonarQube's launcher only
  script: java
- name: nexus
  images: [sonatype/nexus3]
  variables: [INSTALL4J_ADD_VM_PARAMS]
  optionsVariables: [INSTALL4J_ADD_VM_PARAMS]
  collector: the image may pick a collector
  heap: the image sets the heap
- name: flink
  images: [apache/flink, flink]
  variables: [FLINK_PROPERTIES]
  optionsVariables: [FLINK_ENV_JAVA_OPTS]
  collector: Flink's config may pick a collector
  heap: Flink computes the heap from its own memory settings
  script: java $JVM_ARGS $FLINK_ENV_JAVA_OPTS
- name: spark
  images: [apache/spark, apache/spark-py, apache/spark-r, library/spark]
  commands: [spark-class, spark-submit]
  variables: [SPARK_JAVA_OPT_*, SPARK_EXECUTOR_MEMORY]
  optionsVariables: [_JAVA_OPTIONS]
  collector: Spark's config may pick a collector
  heap: Spark sets the heap from its own memory settings
  script: java

# Known to be JVMs. Their start scripts were not read, or differ from release to release.

- name: unverified
  images: [apache/activemq-*, apache/druid, apache/hadoop, apache/hive, apache/nifi, apache/nifi-registry, apache/tika,
           apache/zeppelin, apacheignite/ignite, apachepinot/pinot, atlassian/bamboo, atlassian/bitbucket,
           atlassian/confluence*, atlassian/jira-*, camunda/camunda*, camunda/zeebe,
           confluentinc/cp-enterprise-control-center, confluentinc/cp-kafka-rest, confluentinc/cp-ksql*-server,
           confluentinc/ksqldb-server, debezium/connect, debezium/server, flyway/flyway, gerritcodereview/gerrit,
           gocd/gocd-server, graylog/graylog, graylog/graylog-enterprise, hazelcast/management-center, hivemq/hivemq*,
           infinispan/server, itzg/minecraft-server, jaegertracing/spark-dependencies, jetbrains/teamcity-server,
           jfrog/artifactory-oss, jfrog/artifactory-pro, kafbat/kafka-ui, keycloak/keycloak-operator, library/neo4j,
           library/tomee, liquibase/liquibase, metabase/metabase, obsidiandynamics/kafdrop, openzipkin/zipkin,
           openzipkin/zipkin-slim, prestodb/presto, prom/cloudwatch-exporter, provectuslabs/kafka-ui,
           rhbk/keycloak-rhel*, rundeck/rundeck, selenium/hub, selenium/node-*, selenium/standalone-*,
           springcloud/spring-cloud-dataflow-server, springcloud/spring-cloud-skipper-server, tchiotludo/akhq,
           wildfly/wildfly-runtime, wiremock/wiremock]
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
  images: [ubi*/openjdk-*]
  commands: [java/run/run-java.sh]
  variables: [GC_CONTAINER_OPTIONS, GC_MAX_METASPACE_SIZE, JAVA_OPTS_APPEND, JAVA_MAX_MEM_RATIO, JAVA_APP_JAR,
              JBOSS_CONTAINER_JAVA_RUN_MODULE]
  hints: [QUARKUS_*]
  annotations: [app.quarkus.io/*]
  base: true
  optionsVariables: [JAVA_OPTS, JAVA_OPTS_APPEND]
  script: |
    ratio=${JAVA_MAX_MEM_RATIO:-80}
    if [ "$ratio" != 0 ]; then heap=-XX:MaxRAMPercentage=${ratio%.*}.0; fi
    java ${JAVA_OPTS-$heap ${GC_CONTAINER_OPTIONS:--XX:+UseParallelGC} $JAVA_OPTS_APPEND}
- name: paketo
  variables: [BPL_JVM_*, BPL_JAVA_*, BPL_SPRING_*, BPL_JMX_*, BPL_JFR_*, BPL_HEAP_DUMP_PATH]
  labels: [org.springframework.boot.version, 'io.buildpacks.build.metadata=*paketo-buildpacks/executable-jar*',
           'io.buildpacks.build.metadata=*paketo-buildpacks/bellsoft-liberica*']
  heap: Paketo's memory calculator sets -Xmx
  script: java $JAVA_OPTS
