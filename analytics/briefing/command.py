"""`beatlens brief`: the briefing, from a scheduler."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from analytics.analysis.files import beside_incidents, incidents_from
from analytics.analysis.recipes import bulletin, load_briefing, standard_briefing
from analytics.analysis.series import SeriesChoice
from analytics.briefing.options import BriefingOptions
from analytics.briefing.run import briefing_html
from analytics.cli.common import IncidentInput, Reply
from analytics.core.disk import scratch_folder
from analytics.errors import InputError
from analytics.reading import read_incidents
from analytics.render.exports import write_files
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import add_export
from analytics.store.incidents import Incidents
from analytics.store.layers import add_layer
from analytics.store.series import KIND
from analytics.store.workspace import LONGEST_NAME
from analytics.store.workspaces import create_workspace


def brief(
    source: IncidentInput,
    options: BriefingOptions,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML file to write.")],
    series: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write this saved series' bulletin.")
    ] = None,
) -> Reply:
    with scratch_folder() as scratch:
        if series:
            if not (source.context and source.opened.item(KIND, series)):
                raise InputError(
                    f"There is no saved series “{series}”. Give its workspace, and its name as it is there."
                )
            workspace, chosen = source.opened, bulletin(source.context, SeriesChoice(series))
        elif source.file:
            read, name = read_incidents(source.file, source.reading), source.file.name[:LONGEST_NAME]
            workspace = create_workspace(Catalogue(scratch), name)
            if source.places:
                records = source.places.geocoded(read.records, source.reading)[0]
                read = replace(read, records=records.select(read.records.column_names))
            add_export(workspace, name, read, source.file.name)
            if source.streets:
                add_layer(workspace, "streets", "Streets", beside_incidents(source.streets, source.reading))
            chosen = standard_briefing(
                workspace, incidents_from(Incidents.of(read), source.reading, source.filter).filter
            )
        else:
            workspace, chosen = source.opened, load_briefing(source.opened)
            if source.filter.given or source.dataset or source.saved:
                assert source.context
                chosen = chosen.narrowed(
                    replace(source.incidents().filter, dataset=source.context.filter.dataset)
                )
        if not chosen.entries:
            raise InputError(
                "The briefing is empty. Import dated or mapped incidents, or add findings to it."
            )
        write_files(out.parent, {out.name: briefing_html(chosen, workspace, options).encode()})
        workspace.log("Exported", out.name)
    titles = [entry.analysis.title for entry in chosen.entries]
    return {"out": out, "findings": titles}, f"Wrote {out}: {'; '.join(titles)}."
