"""Map layers: adding one, and listing those that are stored."""

from functools import partial

import geopandas as gpd
import streamlit as st

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.core import words
from analytics.core.schema import ADDRESS
from analytics.data.views import layer_map
from analytics.data.widgets import imports, questions
from analytics.data.widgets.report import own_backdrop
from analytics.errors import InputError
from analytics.reading import LIMITS, guess_columns, read_layer, read_table
from analytics.reading.centerlines import read_centerlines
from analytics.render.maps import Layer, Map
from analytics.spatial.geocoder import OTHER_CITY, Geocoder
from analytics.store.datasets import RULING_LAYERS, Dataset, all_datasets, refresh
from analytics.store.datasets.dataset import name_from
from analytics.store.datasets.extent import FAR_M, extent, gap_m
from analytics.store.datasets.placing import cut_to, datasets_under
from analytics.store.items import Item
from analytics.store.layer_guesses import guess_kind, guess_label
from analytics.store.layers import LAYER_KINDS, WHERE_STREETS, add_layer, load_layer, set_datasets
from analytics.store.workspace import LONGEST_NAME, Workspace, free_name
from analytics.web import access, actions, show, trash, uploads
from analytics.web.pending import Pending
from analytics.web.text import escape

_FORMATS = (
    "GeoJSON, KML, a zipped shapefile or geodatabase, a GeoPackage, a table with coordinates or WKT shapes, or an "
    f"OpenStreetMap extract (.osm.pbf) of up to {LIMITS.extract_bytes / 2**20:g} MB."
)
_LABELED = {"factors": "Column with each place's kind", "addresses": "Column with the addresses or streets"}


def layers(context: Context) -> None:
    if pending := uploads.box(
        "Boundary, beats, streets, address points or risk factors", key="layer", help=_FORMATS
    ):
        _review(pending, context)
    else:
        _stored(context)


def _review(pending: Pending, context: Context) -> None:
    answers, table, layer, error = pending.answers, None, None, None
    try:
        how = answers.encoding, answers.sheets
        table = cells = pending.once("table", how, lambda: read_table(pending.upload, *how))
        layer = pending.once("layer", answers, lambda: read_layer(cells, answers))
    except InputError as raised:
        error = raised
    plain_table = table if table and table.geometry is None else None
    columns = (guess_columns(plain_table) if plain_table else {}) | answers.columns
    questions.sheets(pending, table, error)
    questions.ask(pending, context, table, columns, error)
    if layer is not None:
        _decision(pending, context, layer)
    if plain_table:
        questions.roles(pending, plain_table, columns, ("x", "y"))
        questions.confirm_columns(pending, error, columns, ("x", "y"))
    if table:
        questions.overrule(pending, answers, ("--decimal", "--encoding"))


def _decision(pending: Pending, context: Context, layer: gpd.GeoDataFrame) -> None:
    own = access.current().can_edit
    datasets = all_datasets(context.workspace) if own else []
    columns = [column for column in layer.columns if column != layer.geometry.name]
    titles, label = {kind: about.title for kind, about in LAYER_KINDS.items()}, None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(
            "What it is",
            list(titles),
            format_func=titles.__getitem__,
            **pending.field("kind", guess_kind(layer)),
        )
        if kind != "boundary":
            areas = [name for dataset in datasets for name in dataset.as_imported.area_names()]
            guess = pending.once("label", (kind, pending.answers), lambda: guess_label(layer, kind, areas))
            asks = _LABELED.get(kind, "Column with the names")
            label = st.selectbox(
                asks, columns, None, placeholder="None", **pending.field(f"label:{kind}", guess)
            )
        owners = _owners(pending, datasets, layer)
        served = [dataset for dataset in datasets if dataset.name in owners]
        if kind == "streets" and len(served) == 1:
            layer = cut_to(whole := layer, extent(served[0].as_imported))
            cut = [f"Cut to your city: {len(layer):,} of its {len(whole):,} streets."] * (
                len(layer) < len(whole)
            )
            layer.attrs = {"notes": (*whole.attrs["notes"], *cut)}
        # Another city's layer of the same name is not replaced.
        others = context.workspace.items(kind) if own else []
        taken = [item.name for item in others if item.datasets and not {*item.datasets} & {*owners}]
        free = free_name(name_from(pending.upload.name), taken)
        name = st.text_input("Name", max_chars=LONGEST_NAME, **pending.field("name", free)) or ""
        action = pending.as_shown(partial(_add, pending, kind, name, layer, label, owners))
        actions.button("Add layer", action, key=pending.key("add"), type="primary")
    names = f", such as {words.listed(list(layer[label].dropna().unique()[:3]))}" if label else ""
    st.write(escape(f"{words.counted(len(layer), 'shape')}{names}. {LAYER_KINDS[kind].purpose}"))
    if own and context.workspace.item(kind, " ".join(name.split())):
        st.info("This will replace the layer of the same name, which goes to the trash.")
    boxes = [box for dataset in datasets if (box := extent(dataset.as_imported))]
    apart_m = min((gap_m(tuple(layer.total_bounds), box) for box in boxes), default=0)
    if apart_m > FAR_M:
        apart = context.units.distance(apart_m)
        warning = f"This layer lies {apart} from your incidents. Check the file and its coordinate system."
        st.warning(escape(warning), icon=":material/warning:")
    if kind == "streets" and guess_kind(layer) == kind:
        for remark in pending.once(
            "uses", (label, owners, pending.answers), lambda: _uses(layer, label, served)
        ):
            st.info(escape(remark), icon=":material/info:")
    imports.bullets(layer.attrs["notes"])
    show.map(_map(layer, label, own_backdrop(context)), context, "layer")


def _uses(layer: gpd.GeoDataFrame, label: str | None, datasets: list[Dataset]) -> list[str]:
    """What these streets can and cannot do, tried on the datasets' commonest addresses."""
    streets = read_centerlines(layer, label)
    addresses = [text for dataset in datasets for text in dataset.as_imported.commonest(ADDRESS)]
    if streets.limits or not addresses:
        return streets.limits
    found = Geocoder(streets).place(addresses)
    if (found["reason"] == OTHER_CITY).any():
        return [
            "Few of your addresses are on these streets, which may be another city's. They can be drawn and carry "
            "routes, but any two cities share some street names, so they are not trusted to place addresses."
        ]
    return [f"These streets place {found['lon'].count():,} of your {len(found):,} commonest addresses."]


def _owners(pending: Pending, datasets: list[Dataset], layer: gpd.GeoDataFrame) -> list[str]:
    """At first, the datasets that it lies on. An only dataset that has no coordinates gets it too."""
    names = [dataset.name for dataset in datasets]
    under = datasets_under(tuple(layer.total_bounds), datasets)
    only = [dataset.name for dataset in datasets if len(datasets) == 1 and not extent(dataset.as_imported)]
    pending.typed["datasets"] = [
        name for name in pending.typed.get("datasets", under or only) if name in names
    ]
    if len(names) > 1 or pending.typed["datasets"] != names:
        st.multiselect("Belongs to", names, placeholder="No dataset yet", **pending.field("datasets"))
    return list(pending.typed["datasets"])


def _stored(context: Context) -> None:
    workspace = context.workspace
    names = [item.name for item in workspace.items("dataset")]
    for kind, about in LAYER_KINDS.items():
        st.subheader(about.title, anchor=False)
        items = workspace.items(kind)
        st.caption(
            about.purpose + ("" if items else " None yet." + f" {WHERE_STREETS}" * (kind == "streets"))
        )
        for at, item in enumerate(items):
            facts = words.counted(item.meta["features"], "shape")
            facts += f", labeled from the column “{item.meta['label']}”" if item.meta["label"] else ""
            owners, later = (
                [name for name in item.datasets if name in names],
                items[:at] * (kind in ("boundary", "streets")),
            )
            if owners and {*owners} <= {name for other in later for name in other.datasets}:
                facts += ". Not in use, since a later one is"
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{escape(item.name)}**: {escape(facts)}.", width="stretch")
                if len(names) > 1 or owners != names:
                    bound = actions.bound(
                        f"owners:{kind}:{item.name}", owners, partial(_give, workspace, item)
                    )
                    st.multiselect("Belongs to", names, placeholder="No dataset", width=300, **bound)
                mapped = st.toggle("Show", key=f"show layer:{kind}:{item.name}")
                trash.delete_button(item, remark="Incidents stay.")
            if mapped:
                show.map(
                    _map(load_layer(item), item.meta["label"], backdrop(context)),
                    context,
                    f"{kind}:{item.name}",
                )


def _give(workspace: Workspace, layer: Item, datasets: list[str]) -> None:
    with workspace.writing():
        set_datasets(workspace, layer, datasets)
        if layer.kind in RULING_LAYERS:
            refresh(workspace)


def _add(
    pending: Pending, kind: str, name: str, layer: gpd.GeoDataFrame, label: str | None, datasets: list[str]
) -> str:
    name = pending.typed.get("name", name)
    with uploads.destination(name, pending) as workspace:
        add_layer(workspace, kind, name, layer, label, datasets)
        if kind in RULING_LAYERS:
            refresh(workspace)
    return f"Added {name}." + " To count by it, choose it beside Areas in the filter." * (kind == "areas")


def _map(layer: gpd.GeoDataFrame, label: str | None, under: list[Layer]) -> Map:
    labels = list(layer[label].fillna("").astype(str)) if label else None
    return layer_map(layer.geometry, labels, under)
