"""The facts about memory, resizes and variables that other tests build on, as App shows them."""
from node.pods import MI, app, start
from support.workloads import pod


def once(container):
    return pod(container, restartPolicy="Never")


def test_a_full_heap_within_the_limit_is_no_oom_kill(namespace):
    running = start(namespace(), once(app("fill", memory="256Mi", env={"JAVA_TOOL_OPTIONS": "-Xmx64m"})))
    assert running.ended() == ("Error", 3)
    assert running.log()[-1] == "filled"


def test_memory_outside_the_heap_gets_the_same_heap_killed(namespace):
    options = {"JAVA_TOOL_OPTIONS": "-Xmx64m -XX:MaxDirectMemorySize=1g"}
    running = start(namespace(), once(app("hold", 190, "fill", memory="256Mi", env=options)))
    assert running.ended() == ("OOMKilled", 137)
    assert running.log()[-1] == "held"


def test_a_resize_changes_the_cpus_and_keeps_the_collector_and_the_heap(namespace):
    running = start(namespace(), pod(app(cpu="2", memory="2Gi")))
    assert running.jvm().cpus == 2
    assert running.resize(cpu="1", memory="1Gi").ok
    jvm = running.jvm(cpus=1)
    assert (jvm.gc, jvm.heap, jvm.workers) == ("G1", 512 * MI, 2)


def test_an_images_own_variable_reaches_the_jvm(node, namespace):
    options = '-XX:+UseParallelGC -Dtext="a\\b"'
    image = node.app_image(11, {"JAVA_TOOL_OPTIONS": options})
    jvm = start(namespace(), once(app("exit", image=image))).jvm()
    assert (jvm.gc, jvm.options) == ("Parallel", options)
