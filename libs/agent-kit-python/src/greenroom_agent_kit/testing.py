"""Runs a suite from pytest, against an agent that is a function in the test's own process."""

import hashlib
import json
import os
import sqlite3
import sys
from collections.abc import Callable, Hashable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import cast

import pytest

from ._cli import AgentFunction, CliError, Results, Turn, list_scenarios, play
from ._kit import AgentKit

__all__ = ["Turn", "suite"]


def suite(
    file: str | os.PathLike[str],
    agent: AgentFunction,
    *,
    kit: AgentKit | None = None,
    timeout: str | None = None,
    data_dir: str | os.PathLike[str] | None = None,
    full: bool | None = None,
    repeat: int | None = None,
    concurrency: int | None = None,
    labels: Mapping[str, str] | None = None,
    max_tokens: int | None = None,
    max_cost: float | None = None,
) -> Callable[..., None]:
    """Gives a test with one case for each scenario. Assign it to a name that starts with `test_`.

    The first case to run plays all that pytest has selected, at once and as one run. With `kit`, each turn runs inside
    `kit.turn`. `timeout`, such as "5m", cancels the run. The rest are the options of `greenroom run`.
    """
    __tracebackhide__ = True
    # A fixture may change the working folder before the first case runs.
    folder = Path.cwd()
    options = {
        "runner": "pytest",
        "timeout": timeout,
        "dataDir": data_dir and os.fspath(data_dir),
        "full": full,
        "repeat": repeat,
        "concurrency": concurrency,
        "labels": labels and dict(labels),
        "maxTokens": max_tokens,
        "maxCost": max_cost,
    }
    given = {name: value for name, value in options.items() if value is not None}
    results_by_variant: dict[Hashable, Results] = {}

    def play_selected(request: pytest.FixtureRequest, results: Results) -> None:
        variant = _variant_of(request.node)
        cases = [
            item
            for item in request.session.items
            if isinstance(item, pytest.Function) and item.function is test and _variant_of(item) == variant
        ]
        selected = list(dict.fromkeys(str(case.callspec.params["scenario"]) for case in cases))
        unplayed = [scenario for scenario in selected if scenario not in results]
        try:
            run = partial(play, folder, file, agent, kit, {**given, "scenarios": unplayed})
            results.update(_once_for_all_workers(request, cases[0].nodeid, run))
        except CliError as error:
            results.update({scenario: {"passed": False, "message": str(error)} for scenario in unplayed})
        finally:
            # After an interruption, such as pytest-timeout's, the other cases must not start the run again.
            for scenario in unplayed:
                results.setdefault(scenario, {"passed": False, "message": "The run ended without this result."})

    def test(scenario: str, request: pytest.FixtureRequest) -> None:
        results = results_by_variant.setdefault(_variant_of(request.node), {})
        if scenario not in results:
            play_selected(request, results)
        if results[scenario]["passed"] is not True:
            pytest.fail(results[scenario]["message"], pytrace=False)

    try:
        scenarios = list_scenarios(folder, file)
    except CliError as error:
        raise pytest.Collector.CollectError(str(error)) from None
    return pytest.mark.parametrize("scenario", scenarios)(test)


def _variant_of(case: pytest.Function) -> Hashable:
    """A parametrized fixture or a subclass may change the agent, so each needs a run of its own."""
    others = tuple((name, id(value)) for name, value in case.callspec.params.items() if name != "scenario")
    return (case.parent, case.originalname, others)


def _once_for_all_workers(request: pytest.FixtureRequest, name: str, run: Callable[[], Results]) -> Results:
    """pytest-xdist deals out cases one by one. The first worker to get one plays them all, and the rest wait for it."""
    if not hasattr(request.config, "workerinput"):
        return run()
    # With `--dist each`, workers on different Pythons must each play the suite.
    key = json.dumps([request.config.workerinput["testrunuid"], sys.executable, name])
    shared = request.getfixturevalue("tmp_path_factory").getbasetemp().parent
    path = shared / f"greenroom-{hashlib.sha256(key.encode()).hexdigest()[:16]}.db"
    # SQLite gives a lock that works on every system, and that a crashed worker lets go of.
    with closing(sqlite3.connect(path, timeout=0.1, isolation_level=None)) as database:
        while not _lock(database):
            pass
        database.execute("CREATE TABLE IF NOT EXISTS run (results)")
        if row := database.execute("SELECT results FROM run").fetchone():
            return cast(Results, json.loads(row[0]))
        results = run()
        database.execute("INSERT INTO run VALUES (?)", [json.dumps(results)])
        database.execute("COMMIT")
        return results


def _lock(database: sqlite3.Connection) -> bool:
    """Waits only briefly, since Python cannot handle Ctrl-C while SQLite waits."""
    try:
        database.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if "locked" not in str(error):
            raise
        return False
    return True
