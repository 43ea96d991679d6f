"""Twenty simultaneous users in four synthetic workspaces, while exports are being imported."""

import itertools
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from analytics.reading import read_incidents
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import add_export
from analytics.store.links import owner_token
from analytics.store.workspaces import create_workspace
from benchmarks.big_city import big_city
from benchmarks.dashboard import COMMAND, Visitor, serving
from benchmarks.harness import Figure, seconds

TOWNS = ("Northtown", "Southtown", "Easttown", "Westtown")
USERS, ROUNDS, INCIDENTS = 20, 18, 50_000
VIEWS = [
    f"overview.part={part}{period}"
    for part in ("summary", "table", "times", "recent")
    for period in ("", "&last-days=90", "&last-days=365")
]


def fill(catalogue: Catalogue, town: str) -> str:
    """A workspace whose offenses carry its name. Returns its owner's token."""
    rows = big_city(INCIDENTS, TOWNS.index(town))
    workspace = create_workspace(catalogue, town)
    add_export(
        workspace, "Incidents", read_incidents(rows.assign(offense=town + rows["offense"])), "first.csv"
    )
    return owner_token(workspace)


def keep_importing(folder: Path, stop: threading.Event) -> list[int]:
    """The exit codes of one import after another, from another process."""
    codes: list[int] = []
    while not stop.is_set():
        rows = big_city(5_000, 10 + len(codes))
        rows.assign(offense=TOWNS[0] + rows["offense"]).to_csv(folder / "week.csv", index=False)
        options = ["import", str(folder / "week.csv"), "--workspace", TOWNS[0], "--data-dir", str(folder)]
        codes.append(subprocess.run([*COMMAND, *options], capture_output=True).returncode)
    return codes


def browse(turn: int, user: tuple[int, tuple[str, Visitor]]) -> tuple[bool, bool]:
    """Whether one view failed, and whether it held anything of another workspace."""
    number, (town, visitor) = user
    sent = visitor.view("overview", VIEWS[(number + turn * 5) % len(VIEWS)])
    failed = b"Something went wrong" in sent or (
        b"Add to briefing" not in sent and b"In the briefing" not in sent
    )
    return failed or town.encode() not in sent, any(
        other.encode() in sent for other in TOWNS if other != town
    )


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, serving(folder := Path(scratch)) as (port, pid):
        tokens = {town: fill(Catalogue(folder), town) for town in TOWNS}
        towns = itertools.islice(itertools.cycle(TOWNS), USERS)
        users = list(enumerate((town, Visitor.through(port, tokens[town])) for town in towns))
        outcomes, memory_gb, stop, began = [], [], threading.Event(), time.perf_counter()
        with ThreadPoolExecutor(USERS + 1) as pool:
            imports = pool.submit(keep_importing, folder, stop)
            try:
                for turn in range(ROUNDS):
                    outcomes += list(pool.map(partial(browse, turn), users))
                    memory_gb.append(psutil.Process(pid).memory_info().rss / 1e9)
            finally:
                stop.set()
        done = f"{len(outcomes)} views and {len(imports.result())} imports in {time.perf_counter() - began:.0f} s"
        failures = sum(failed for failed, _ in outcomes) + sum(map(bool, imports.result()))
        yield Figure("Views or imports that failed", failures, "", at_most=0, detail=done)
        yield Figure("Views with another workspace's data", sum(leak for _, leak in outcomes), "", at_most=0)
        middle, last = max(memory_gb[: 2 * ROUNDS // 3]), max(memory_gb[2 * ROUNDS // 3 :])
        yield Figure(
            "Peak memory in the last third of the run over the peak before it",
            last / middle,
            at_most=1.1,
            detail=f"{last:.2f} GB; {middle:.2f} GB",
        )

        one, another = (visitor for _, (town, visitor) in users[1:6] if town == TOWNS[1])
        one.view("forecast", "last-days=90")  # so that loading the code is not counted
        first, second = (seconds(partial(visitor.view, "forecast"), 1) for visitor in (one, another))
        yield Figure(
            "A forecast that another user has computed, over the first",
            second / first,
            at_most=0.5,
            detail=f"{second:.2f} s; {first:.2f} s",
        )
