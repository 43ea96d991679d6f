"""`beatlens brief`: any briefing, from a scheduler."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from analytics.analysis.briefings import USUAL, bulletin, load_briefing, starting_point
from analytics.analysis.context import Context
from analytics.analysis.files import beside_incidents, incidents_from
from analytics.analysis.recipes import Briefing
from analytics.analysis.series import SeriesChoice
from analytics.briefing.options import STARTS, BriefingOptions
from analytics.briefing.run import as_asked
from analytics.briefing.views.files import briefing_files
from analytics.cli.common import IncidentInput, Reply, file_option
from analytics.core import words
from analytics.core.disk import scratch_folder
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.reading import read_incidents
from analytics.render.exports import write_files
from analytics.store import issued
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import add_export, refresh
from analytics.store.datasets.dataset import name_from
from analytics.store.layer_guesses import guess_label
from analytics.store.layers import add_layer
from analytics.store.letterhead import read_logo
from analytics.store.series import KIND
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.store.workspaces import create_workspace


def brief(
    source: IncidentInput,
    options: BriefingOptions,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The .pdf or .html file to write.")],
    series: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write this saved series' bulletin.")
    ] = None,
    logo: Annotated[Path | None, file_option("An image for the head of the first page.")] = None,
    areas: Annotated[Path | None, file_option("With a file: a layer of districts or beats.")] = None,
) -> Reply:
    if sum(map(bool, (series, options.briefing, options.kind))) > 1:
        raise InputError("--briefing, --kind and --series each name what to write. Give one of them.")
    if source.file and (series or options.briefing or options.issue):
        raise InputError(
            "--briefing, --series and --issue need a workspace. Give --workspace in place of the file."
        )
    if areas and not source.file:
        raise InputError("A workspace has its own layers. Add the file to it on the Data page.")
    picture = read_logo(logo.name, logo.read_bytes()) if logo else None
    with scratch_folder() as scratch:
        if source.file:
            workspace, filter = _holding(source, source.file, areas, Catalogue(scratch))
            chosen = starting_point(workspace, options.kind or "weekly", filter)
        else:
            workspace, chosen = source.opened, _stored(source, options, series)
        if not (chosen := as_asked(chosen, options)).entries:
            raise InputError(
                "The briefing is empty. Import dated or mapped incidents, or add findings to it."
            )
        agency = options.agency or ("" if source.file else None)
        files = briefing_files(chosen, workspace, out.stem, [out.suffix], agency=agency, logo=picture)
        write_files(out.parent, files)
        workspace.log("Exported", out.name)
        if options.issue:
            issued.issue(
                workspace, series or options.briefing or STARTS.get(options.kind or "", USUAL), files
            )
    titles = [entry.analysis.title for entry in chosen.entries if chosen.detail or entry.analysis.public]
    written = [out.parent / name for name in files]
    said = f"Wrote {words.listed([*map(str, written)], 3)} ({'; '.join(titles)})."
    return {"out": out, "files": written, "findings": titles}, said


def _holding(
    source: IncidentInput, file: Path, areas: Path | None, scratch: Catalogue
) -> tuple[Workspace, Filter]:
    """A workspace with only this file, and the filter in its terms."""
    read, name = read_incidents(file, source.reading), file.name[:LONGEST_NAME]
    workspace = create_workspace(scratch, name)
    if source.places:
        records = source.places.geocoded(read.records, source.reading)[0]
        read = replace(read, records=records.select(read.records.column_names))
    add_export(workspace, name, read, file.name)
    if source.streets:
        add_layer(workspace, "streets", "Streets", beside_incidents(source.streets, source.reading))
    if areas:
        layer = beside_incidents(areas, source.reading)
        add_layer(workspace, "areas", name_from(areas.name), layer, guess_label(layer, "areas"))
        refresh(workspace)
    return workspace, incidents_from(Context(workspace).whole, source.reading, source.filter).filter


def _stored(source: IncidentInput, options: BriefingOptions, series: str | None) -> Briefing:
    workspace = source.opened
    if series:
        if not (source.context and workspace.item(KIND, series)):
            raise InputError(f"There is no saved series “{series}”. Give its name as it is in the workspace.")
        return bulletin(source.context, SeriesChoice(series))
    if not (options.kind or source.filter.given or source.dataset or source.saved):
        return load_briefing(workspace, options.briefing)
    assert source.context
    filter = replace(source.incidents().filter, dataset=source.context.filter.dataset)
    if options.kind:
        return starting_point(workspace, options.kind, filter)
    stored = load_briefing(workspace, options.briefing)
    if filter.geography:
        entries = (replace(each, filter=each.filter.counted_by(filter.geography)) for each in stored.entries)
        stored = stored if stored.each_area else replace(stored, entries=tuple(entries))
    return replace(stored, filter=stored.filter.redated(filter))
