"""A project's settings and inputs as files, and back. The files are an upload, so nothing in them is trusted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import shapely
from pydantic import TypeAdapter

from analytics.errors import InputError
from analytics.reading import Upload
from analytics.reading.archives import Archive
from analytics.reading.limits import check_field
from analytics.reading.trips import Trips
from analytics.reading.typed import parquet_table
from analytics.spatial.zones import Zones
from analytics.store.items import Item
from analytics.store.layers import add_layer, load_layer, require_shapes
from analytics.store.trips import add_trips, add_zones, load_trips, load_zones, zone_tables, zones_of
from analytics.store.workspace import Workspace, free_name, valid_name
from analytics.travel.options import NONE, Stage, TravelOptions
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import KIND, Project, save_project

FOLDER, MANIFEST, VERSION = "Inputs/", "project.json", 1
_TEXT, _NUMBER, _SHAPE = pa.large_string(), pa.float64(), pa.large_binary()
_TRIPS = dict.fromkeys(["offender", "case_id", "offense", "home_zone", "crime_zone"], _TEXT) | dict.fromkeys(
    ["home_lon", "home_lat", "crime_lon", "crime_lat", "weight"], _NUMBER
)
_ZONES = {"id": _TEXT, "lon": _NUMBER, "lat": _NUMBER, "polygon": _SHAPE, "area_m2": _NUMBER}

Add = Callable[[Workspace, str], Item]


@dataclass(frozen=True)
class _Input:
    name: str
    notes: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    label: str | None = None


@dataclass(frozen=True)
class _Manifest:
    version: int
    name: str
    settings: dict[str, Any]
    inputs: dict[str, _Input]


_JSON = TypeAdapter(_Manifest)


@dataclass(frozen=True)
class ProjectFile:
    name: str
    plan: TravelOptions
    inputs: dict[str, tuple[str, Add]]  # by kind: its name, and how to store it


def input_files(name: str, plan: TravelOptions, inputs: TravelInputs) -> dict[str, bytes]:
    """For stored inputs. Only those that the plan uses go along."""
    used = {kind: item for kind, item in vars(inputs.used(Stage.WHAT_IF, plan)).items() if item}
    tables = {"trips": load_trips(used["trips"]).rows} | (
        zone_tables(load_zones(used["zones"])) if "zones" in used else {}
    )
    tables |= {kind: load_layer(used[kind]).to_wkb() for kind in ("streets", "factors") if kind in used}
    about = {
        kind: _Input(
            item.name, tuple(item.meta.get("notes", ())), item.meta.get("columns", {}), item.meta.get("label")
        )
        for kind, item in used.items()
    }
    files = {f"{stem}.parquet": table.to_parquet(index=False) for stem, table in tables.items()}
    files[MANIFEST] = _JSON.dump_json(_Manifest(VERSION, name, vars(plan), about), indent=1)
    return {FOLDER + path: content for path, content in files.items()}


def read_project(file: Upload) -> ProjectFile:
    """All of it is checked before any of it is stored."""
    archive = Archive(file)
    if not (found := [path for path in archive.members if f"/{path}".endswith(f"/{FOLDER}{MANIFEST}")]):
        raise InputError(
            f"{file.name} is not a whole travel project: it lacks {FOLDER}{MANIFEST}, so it may hold only results. "
            "Download “The whole project” from the Travel demand page, and open that."
        )
    folder = found[0].removesuffix(MANIFEST)

    def table(stem: str, types: Mapping[str, pa.DataType], others: pa.DataType | None = None) -> pd.DataFrame:
        typed = parquet_table(
            file.name, archive.read(f"{folder}{stem}.parquet").data
        ).replace_schema_metadata()
        wanted = pa.schema({name: types.get(name, others) for name in typed.column_names})
        return typed.cast(wanted).to_pandas()

    try:
        check_field(file.name, len(text := archive.read(found[0]).data))
        manifest = _JSON.validate_json(text)
        if manifest.version > VERSION:
            raise InputError(f"{file.name} was made by a later Beatlens. Upgrade this one to open it.")
        adds: dict[str, Add] = {
            "trips": partial(add_trips, trips=_trips(table("trips", _TRIPS), manifest.inputs["trips"]))
        }
        if about := manifest.inputs.get("zones"):
            has_attributes = f"{folder}attributes.parquet" in archive.members
            attributes = table("attributes", {}, _NUMBER) if has_attributes else None
            adds["zones"] = partial(add_zones, zones=_zones(table("zones", _ZONES), attributes, about))
        for kind in manifest.inputs.keys() & {"streets", "factors"}:
            adds[kind] = _layer(kind, table(kind, {"geometry": _SHAPE}, _TEXT), manifest.inputs[kind])
    except (KeyError, TypeError, ValueError, AttributeError, pa.ArrowException, shapely.errors.ShapelyError):
        raise InputError(f"{file.name} is damaged, or was changed. Download the project again.") from None
    inputs = {kind: (valid_name(manifest.inputs[kind].name), add) for kind, add in adds.items()}
    return ProjectFile(valid_name(manifest.name), TravelOptions.of(manifest.settings), inputs)


def store_project(workspace: Workspace, found: ProjectFile) -> tuple[str, Project]:
    """Store, run and save it. Nothing that the workspace has is replaced, or stops being the one in use."""
    names: dict[str, Any] = dict.fromkeys((each.name for each in fields(TravelInputs)), NONE)
    with workspace.writing():
        for kind, (name, add) in found.inputs.items():
            others = workspace.items(kind)
            item = add(workspace, free_name(name, [other.name for other in others]))
            if same := next((other for other in others if other.digest == item.digest), None):
                workspace.unlist(item)
            elif others:
                workspace.put_last(item)
            names[kind] = (same or item).name
    plan = replace(found.plan, **names)
    project = Project(plan).run_all(TravelInputs.stored(workspace, plan))
    with workspace.writing():
        name = free_name(found.name, [item.name for item in workspace.items(KIND)])
        return save_project(workspace, name, project), project


def _require(*conditions: Any) -> None:
    if not all(np.all(condition) for condition in conditions):
        raise ValueError


def _on_earth(lonlat: Any) -> Any:
    return np.abs(np.asarray(lonlat, float)) <= (180, 90)


def _shapes(cells: pd.Series) -> Any:
    shapes = shapely.force_2d(shapely.from_wkb(cells.to_numpy()))
    _require(len(shapes), shapely.get_num_coordinates(shapes), _on_earth(shapely.get_coordinates(shapes)))
    _require(shapely.is_valid(shapes[shapely.get_dimensions(shapes) == 2]))
    return shapes


def _trips(rows: pd.DataFrame, about: _Input) -> Trips:
    rows = rows[list(_TRIPS)]
    for end in (rows[[f"{end}_lon", f"{end}_lat"]] for end in ("home", "crime")):
        _require(_on_earth(end.dropna(how="all")))
    _require(rows.weight >= 0, 0 < rows.weight.sum() < np.inf)
    return Trips(rows, about.columns, about.notes)


def _zones(places: pd.DataFrame, attributes: pd.DataFrame | None, about: _Input) -> Zones:
    _require(len(places), places.id.notna(), places.id.is_unique, _on_earth(places[["lon", "lat"]]))
    if attributes is not None:
        _require(len(attributes) == len(places), ~np.isinf(attributes.to_numpy()))
    if "polygon" in places:
        _require(shapely.get_dimensions(_shapes(places.polygon)) == 2)
    if "area_m2" in places:
        _require(places.area_m2.dropna().between(0, np.inf, inclusive="neither"))
    return zones_of(places, attributes, about.notes)


def _layer(kind: str, rows: pd.DataFrame, about: _Input) -> Add:
    cells = rows.drop(columns="geometry")
    _require(about.label is None or about.label in cells)
    layer = gpd.GeoDataFrame(cells, geometry=_shapes(rows["geometry"]), crs=4326)
    require_shapes(kind, about.name, layer)
    return lambda workspace, name: add_layer(workspace, kind, name, layer, about.label, datasets=())
