"""Repeats a seeded sample of the flag sweep on real JVMs. tests/flags/sweep.py runs the whole of it."""
import os
import random

import pytest

from flags.catalog import flags_of, random_option
from flags.table import OPTION, TABLE, recorded, table
from flags.trial import failure
from oracle.jvm_in_pod import java_in, package_of
from support.tools import tool

SEED = int(os.environ.get("ERGOGUARD_SEED", 1))
SAMPLE = 6
# Stops that come of the sweep's bounds on time and memory vary with the machine.
UNSTEADY = ("ran out of time", "signal", "Failed to start thread", "OutOfMemoryError", "commit_memory")


@pytest.fixture(params=list(recorded()))
def jdk(request):
    return request.param


@pytest.fixture
def java(jdk):
    return java_in(tool(package_of(jdk)))


def test_the_table_is_what_the_record_gives():
    assert TABLE.read_text() == table()


def test_recorded_stops_repeat_and_spare_serial(jdk, java):
    stops = [run for run in recorded()[jdk] if "error" in run and not any(part in run["error"] for part in UNSTEADY)]
    for run in random.Random(SEED).sample(stops, SAMPLE):
        assert failure(java, run["setting"], [run["option"]]), run
        assert failure(java, "Serial+small" if "+small" in run["setting"] else "Serial", [run["option"]]) is None, run


def test_recorded_survivals_repeat(jdk, java):
    for run in random.Random(SEED).sample([run for run in recorded()[jdk] if "error" not in run], SAMPLE):
        assert failure(java, run["setting"], [run["option"]]) is None, run


def test_no_flag_outside_the_record_stops_g1_alone(jdk, java):
    assert len(flags_of(java)) > 700
    found = {OPTION.match(run["option"])[1] for run in recorded()[jdk] if run["setting"] == "G1"}
    rng = random.Random(SEED)
    for options in (random_option(rng, java) for _ in range(2 * SAMPLE)):
        if OPTION.match(options[-1])[1] not in found and failure(java, "G1", options):
            assert failure(java, "Serial", options), options
