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
