"""A dataset's offense groups, geocoded addresses, excluded points, areas and unfounded reports.

They never touch the rows as imported.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from analytics.core import sql
from analytics.errors import InputError
from analytics.spatial.shapes import areas_at
from analytics.store.datasets.dataset import KIND, Dataset, Point, all_datasets, find_dataset
from analytics.store.datasets.tables import connected
from analytics.store.incidents import Incidents
from analytics.store.incidents.places import GEOCODED, points_table
from analytics.store.items import Damaged
from analytics.store.layer_guesses import area_key
from analytics.store.layers import layer_naming, layers_of, load_layer, named_areas, place_sources
from analytics.store.workspace import Workspace

# The kinds of layer that the rules rest on.
RULING_LAYERS = ("areas", "streets", "addresses")
_POINT_AREAS = pa.schema({"lon": pa.float64(), "lat": pa.float64(), "area": pa.string()})


def set_groups(workspace: Workspace, name: str, groups: Mapping[str, str]) -> Dataset:
    """Count each of these offenses under its group. Groups that differ only in letter case are one."""
    with workspace.writing():
        dataset = existing(workspace, name)
        tidy = {offense: " ".join(group.split()) for offense, group in groups.items() if group.strip()}
        spelling = {own.casefold(): own for own in dataset.as_imported.offense_names() if own not in tidy}
        tidy = {offense: spelling.setdefault(group.casefold(), group) for offense, group in tidy.items()}
        kept = {own: group for own, group in tidy.items() if own != group}
        changed = amend(workspace, dataset, groups=kept, undone_groups=_undone(dataset, kept))
    workspace.log("Changed offense groups", name)
    return changed


def _undone(dataset: Dataset, groups: Mapping[str, str]) -> dict[str, list[str]]:
    """The members of each group that is no more, for the links and briefings that name it."""
    undone, own_names = dict(dataset.item.meta.get("undone_groups", {})), dataset.as_imported.offense_names()
    for group in set(dataset.groups.values()) - set(own_names):
        undone[group] = [own for own, other in dataset.groups.items() if other == group]
    return {group: members for group, members in undone.items() if group not in groups.values()}


def set_excluded(workspace: Workspace, name: str, points: Iterable[Point]) -> Dataset:
    """Leave the incidents on these points off the maps. They stay in the counts."""
    with workspace.writing():
        changed = amend(workspace, existing(workspace, name), excluded=sorted(set(points)))
    workspace.log("Changed excluded points", name)
    return changed


def place_by_hand(workspace: Workspace, name: str, address: str, point: Point | None) -> Dataset:
    """For every spelling of the address, in later imports too. Without a point, it is looked up again."""
    with workspace.writing():
        dataset = existing(workspace, name)
        others = {text: place for text, place in dataset.by_hand.items() if text != address}
        changed = amend(workspace, dataset, by_hand=others | ({address: point} if point else {}))
    workspace.log("Placed an address by hand" if point else "Took back an address's place", name)
    return changed


def count_unfounded(workspace: Workspace, name: str, counted: bool) -> Dataset:
    with workspace.writing():
        changed = amend(workspace, existing(workspace, name), count_unfounded=counted)
    workspace.log("Counted unfounded reports" if counted else "Left out unfounded reports", name)
    return changed


def unfounded_in(rows: Path) -> tuple[int, int]:
    """How many incidents are unfounded, and how many rows."""
    incidents, marked = sql.query("datasets/unfounded", {"stored": rows}).iloc[0]
    return int(incidents), int(marked)


def refresh(workspace: Workspace) -> None:
    """Place the incidents and name their areas afresh, after one of `RULING_LAYERS` has come or gone."""
    with workspace.writing():
        for dataset in all_datasets(workspace):
            with suppress(Damaged):  # mending it does the same
                amend(workspace, dataset)


def existing(workspace: Workspace, name: str) -> Dataset:
    if (dataset := find_dataset(workspace, name)) is None:
        raise InputError(f"The dataset {name} is no longer there. Choose another.")
    return dataset


def amend(workspace: Workspace, dataset: Dataset, **rules: Any) -> Dataset:
    """Change a dataset's rules in place, so that it keeps its turn among the datasets."""
    files = {**dataset.item.files, "rows": dataset.rows}
    return save(workspace, dataset.name, files, {**dataset.item.meta, **rules}, amend=True)


def save(
    workspace: Workspace, name: str, files: Mapping[str, Path], meta: Mapping[str, Any], *, amend: bool
) -> Dataset:
    """Store a dataset with its rules applied. Without any, the rows as imported are what analyses query."""
    rows = files["rows"]
    kept: dict[str, sql.Source] = {
        table: file for table, file in files.items() if table not in ("rows", "geocoded")
    }
    geocoded = _geocoded(workspace, name, rows, meta)
    placed = geocoded.drop_null().select(["address", "lon", "lat"])
    groups, areas = meta["groups"], _point_areas(workspace, name, rows, placed)
    kept |= {"incidents": rows} | ({"geocoded": geocoded} if len(geocoded) else {})
    counted = bool(meta.get("count_unfounded"))
    if groups or meta["excluded"] or len(areas) or len(placed) or (not counted and any(unfounded_in(rows))):
        tables = {
            "stored": rows,
            "offense_groups": pa.table(
                {"offense": pa.array(groups, pa.string()), "name": pa.array(groups.values(), pa.string())}
            ),
            "excluded": points_table(meta["excluded"]),
            "placed": placed,
            "point_areas": areas,
        }
        with connected(tables) as ruled:
            query = sql.statement("datasets/with_rules")
            kept |= {"rows": rows, "incidents": ruled.write(workspace, query, counted=counted)}
    return Dataset(workspace.save(KIND, name, kept, meta, amend=amend))


def _geocoded(workspace: Workspace, name: str, rows: Path, meta: Mapping[str, Any]) -> pa.Table:
    """It takes a layer, or exports both with and without coordinates. Otherwise a blank is the agency's own choice."""
    sources = place_sources(layers_of(workspace, None, name), meta.get("by_hand", {}))
    mixed = len({"lon" in past.get("absent", ()) for past in meta["imports"]}) > 1
    if mixed or sources.streets() or sources.points():
        return sources.geocoded(rows, [rows], meta["excluded"])
    return sources.geocoded(rows, []) if sources.by_hand else GEOCODED.empty_table()


def _point_areas(workspace: Workspace, name: str, rows: Path, placed: pa.Table) -> pa.Table:
    """The area around each point that has none. Beats are never mixed in among a file's own districts."""
    layers = layers_of(workspace, "areas", name)
    own = {area_key(name): name for name in Incidents.of(rows).area_names()} if layers else {}
    if (item := layer_naming(layers, own)) is None:
        return _POINT_AREAS.empty_table()
    points = sql.query("datasets/without_area", {"stored": rows, "placed": placed}).to_numpy(float)
    found = areas_at(
        named_areas(load_layer(item).dropna(subset=item.meta["label"]), item.meta["label"]), points
    )
    names = pa.array([own.get(area_key(name), name) for name in found["area"].to_pylist()], pa.string())
    return found.set_column(2, "area", names)
