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
      needed=$((aside + ${heap:-0}))
      if [ $needed -gt $limit ]; then
        refuse "Paketo's memory calculator needs at least $((needed / 1048576 + 1))Mi, which is over the limit" \
          "raise the memory limit, or lower ${heap:+-Xmx or }BPL_JVM_THREAD_COUNT"
      elif [[ -z $heap && -n $BPL_JVM_THREAD_COUNT && -n $meta$BPL_JVM_LOADED_CLASS_COUNT ]]; then
        heap=$(((limit - aside) / 1024))K added="$added -Xmx$heap"
      fi
    fi
    if [[ -z $heap && $options = *MaxRAMPercentage* ]]; then
      added="$added -Xmx$(unknown "the heap from Paketo's calculator")"
    fi
    java $JAVA_OPTS $added
