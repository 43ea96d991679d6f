"""An import that is killed, or runs out of disk, leaves the earlier data whole."""

import multiprocessing
import random
import shutil
import subprocess
import time

import pandas as pd
import pytest

from analytics.errors import InputError
from analytics.reading import read_incidents
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import add_export
from analytics.store.incidents import Incidents
from analytics.store.workspaces import create_workspace, tidy
from tests.helpers import need

ROWS = 5_000


def export(week):
    numbers = range(week * ROWS, (week + 1) * ROWS)
    rows = {"case_number": [f"C{7 * n}" for n in numbers], "date": "2024-03-05 10:00", "offense": "Theft"}
    return read_incidents(pd.DataFrame(rows | {"address": [f"{n * n} Elm St" for n in numbers]}))


def count(workspace):
    item = workspace.item("dataset", "Weekly")
    assert Incidents.of(item).summary().incidents == len(pd.read_parquet(item.files["incidents"]))
    return Incidents.of(item).summary().incidents


def litter(workspace):
    """What is in the data folder after the next start, besides the catalogue, the locks and the listed files."""
    tidy(Catalogue(workspace.catalogue.folder))
    files = {
        path for path in workspace.catalogue.folder.rglob("*") if path.is_file() and "lock" not in path.name
    }
    return files - workspace.files() - {workspace.catalogue.file}


def import_one(workspace, week, signal):
    reading = export(week)
    signal.send("storing")
    add_export(workspace, "Weekly", reading, "week.csv")
    signal.send("stored")


def test_an_import_killed_at_50_random_moments(workspace):
    need("forkserver" in multiprocessing.get_all_start_methods(), "a system that can fork")
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["analytics.store.datasets", "pytest", "tests.helpers"])
    add_export(workspace, "Weekly", export(0), "first.csv")
    rng, outcomes, takes_s = random.Random(0), [], None
    for _ in range(51):
        ours, theirs = processes.Pipe()
        importer = processes.Process(target=import_one, args=(workspace, 1, theirs))
        importer.start()
        theirs.close()
        ours.recv()
        if takes_s is None:  # the first one runs to its end, to show how long storing takes
            began = time.monotonic()
            ours.recv()
            takes_s = time.monotonic() - began
        else:
            time.sleep(rng.uniform(0, 1.2 * takes_s))
        importer.kill()
        importer.join()
        assert not litter(workspace)
        outcomes.append(count(workspace))
        if outcomes[-1] != ROWS:
            workspace.undo("dataset", "Weekly")
    assert set(outcomes) == {ROWS, 2 * ROWS}


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", tmp_path]
    need(
        shutil.which("mount") and not subprocess.run(mount, capture_output=True).returncode,
        "the right to mount",
    )
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.mark.parametrize("room", [0, 20_000, 100_000])
def test_an_import_that_hits_a_full_disk(small_disk, room):
    workspace = create_workspace(Catalogue(small_disk / "data"), "Test")
    add_export(workspace, "Weekly", export(0), "first.csv")
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
    with pytest.raises(InputError, match="Free some disk space"):
        add_export(workspace, "Weekly", export(1), "week.csv")
    assert count(workspace) == ROWS and not litter(workspace)
    (small_disk / "filler").unlink()
    add_export(workspace, "Weekly", export(1), "week.csv")
    assert count(workspace) == 2 * ROWS
