"""Several trackers share a working folder, and MLflow gets each run once."""

import io
import json
import sys
import threading
import time

import pytest

from hyphexp.app.run_folder import Description, RunFolder
from hyphexp.app.tracking import outbox, store, worker
from hyphexp.app.tracking.logbook import Logbook
from tests.app.stores import tracked


@pytest.fixture
def ended(tmp_path, monkeypatch):
    """A job that was over before its own tracker had loaded MLflow."""
    monkeypatch.chdir(tmp_path)
    folder = RunFolder(tmp_path)
    params = {"dataset": "words", "dataset_hash": "0"}
    folder.describe(
        Description("key", "name", "experiment", 1, params, {"kind": "run"}, "words.wlh")
    )
    with outbox.running(folder):
        return folder


@pytest.mark.parametrize("first", ["own", "other"])
def test_two_trackers_that_reach_a_run_together_create_it_once(ended, monkeypatch, first):
    requests = "".join(json.dumps([each, str(ended.path)]) + "\n" for each in ("begin", "end"))
    monkeypatch.setattr(sys, "stdin", io.StringIO(requests))
    answers = io.StringIO()
    trackers = {"own": lambda: worker.serve(answers), "other": Logbook().settle_all}
    creating, create_run = threading.Event(), store.MlflowClient.create_run

    def create_slowly(*arguments):
        if not creating.is_set():
            creating.set()
            time.sleep(1)
        return create_run(*arguments)

    monkeypatch.setattr(store.MlflowClient, "create_run", create_slowly)
    thread = threading.Thread(target=trackers.pop(first))
    thread.start()
    assert creating.wait(120)
    trackers.popitem()[1]()
    thread.join()
    assert [run.info.status for run in tracked(ended.path)] == ["KILLED"]
    assert answers.getvalue() == "null\n"
    assert not list(ended.path.glob("outputs/.unlogged/*/*"))
