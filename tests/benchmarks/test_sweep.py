from importlib import import_module

import pytest

from support import ROOT


@pytest.fixture
def sweep(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("sweep")


def test_every_measurement_asks_the_server_for_every_turn(sweep):
    with sweep.slow_server(latency=0) as server:
        many, one = (sweep.timed(server, runs=2, workers=workers) for workers in (2, 1))
    assert len(many.arrivals) == len(one.arrivals) > 2


def test_the_busiest_window_may_start_anywhere(sweep):
    assert sweep.busiest([0, 0.9, 1.1, 1.2, 1.9, 5], seconds=1) == 3


def test_memory_is_that_of_the_command_and_not_of_its_parent(sweep):
    ballast = b"x" * 200_000_000
    assert 5 < sweep.peak_megabytes("--help") < len(ballast) / 1e6


def test_a_command_that_fails_is_not_measured(sweep):
    with pytest.raises(RuntimeError, match="no traces"):
        sweep.peak_megabytes("report", "nowhere")
