"""The sample city, imported from sample_data/ as a user's files would be."""

import hashlib
import shutil
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from analytics.paths import ROOT
from analytics.reading import read_incidents, read_layer
from analytics.reading.nibrs import read_nibrs
from analytics.reading.trips import read_trips
from analytics.reading.zones import read_zones
from analytics.spatial.shapes import as_text
from analytics.store.catalogue import FORMAT_VERSION, Catalogue, LostCatalogue
from analytics.store.datasets import add_export, refresh
from analytics.store.files import is_whole
from analytics.store.incidents import Incidents
from analytics.store.layers import add_layer
from analytics.store.nibrs import add_nibrs
from analytics.store.series import crimes_in, save_series
from analytics.store.trips import add_trips, add_zones
from analytics.store.workspace import Workspace
from analytics.store.workspaces import all_workspaces, create_workspace

FILES = ROOT / "sample_data"
NAME = "Alder Falls (synthetic)"
OPERATION = "Example, in which nothing was done"


def open_sample(folder: Path) -> Workspace:
    """The sample's read-only workspace, in a folder of its own. It is rebuilt if it is outdated or damaged."""
    edition = hashlib.sha256(f"{version('beatlens')} {FORMAT_VERSION}".encode())
    for file in sorted(FILES.glob("*.*")):
        edition.update(file.read_bytes())
    finished = folder / f"{edition.hexdigest()[:16]}.done"
    with FileLock(folder.with_suffix(".lock")):
        if not (finished.exists() and _is_whole(folder)):
            shutil.rmtree(folder, ignore_errors=True)
            fill(create_workspace(Catalogue(folder), NAME))
            finished.touch()
    return replace(all_workspaces(Catalogue(folder))[0], read_only=True)


def _is_whole(folder: Path) -> bool:
    try:
        needed = [path for workspace in all_workspaces(Catalogue(folder)) for path in workspace.files()]
    except LostCatalogue:
        return False
    return bool(needed) and all(map(is_whole, needed))


def fill(workspace: Workspace) -> None:
    add_export(workspace, NAME, read_incidents(FILES / "incidents.csv.gz"), "incidents.csv.gz")
    for kind, name, label in [
        ("boundary", "boundary.geojson", None),
        ("areas", "beats.geojson", "beat"),
        ("streets", "streets.geojson", "name"),
        ("factors", "factors.csv", "factor"),
    ]:
        add_layer(workspace, kind, name, read_layer(FILES / name), label)
    refresh(workspace)
    add_trips(workspace, "solved_cases.csv", read_trips(FILES / "solved_cases.csv"))
    add_zones(workspace, "zones.geojson", read_zones(FILES / "zones.geojson"))
    series = Incidents.of(read_incidents(FILES / "open_series.csv").rows)
    save_series(workspace, "Open burglary series", crimes_in(series))
    beats = read_layer(FILES / "beats.geojson")
    example = {"start": "2025-06-02", "days": 84, "dataset": NAME, "places": "B05"}
    workspace.save(
        "operation", OPERATION, meta=example | {"targets": as_text(beats.geometry[beats["beat"] == "B05"])}
    )
    add_nibrs(workspace, read_nibrs([FILES / "nibrs_synthetic.zip"]))
