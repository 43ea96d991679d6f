"""`beatlens overview`."""

from pathlib import Path
from typing import Annotated

import typer

from analytics.cli.common import IncidentInput, Reply
from analytics.core import words
from analytics.core.log import say
from analytics.errors import InputError
from analytics.overview.options import OverviewOptions
from analytics.overview.run.periods import changes
from analytics.overview.run.places import last_days, rise_and_fall
from analytics.overview.views import charts
from analytics.overview.views.headline import headline_sentence, headline_tables
from analytics.overview.views.sheet import (
    change_table,
    sheet_of,
    sheet_sentence,
    sheet_warnings,
    write_workbook,
)
from analytics.store.incidents import described
from analytics.store.letterhead import agency_of


def overview(
    source: IncidentInput,
    options: OverviewOptions,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The CompStat workbook (.xlsx) to write.")
    ] = None,
) -> Reply:
    incidents, agency = source.incidents(), ""
    if source.context:
        options, agency = options.as_usual(source.opened.preferences()), agency_of(source.opened)
    sheet, recent = sheet_of(incidents, options), last_days(incidents).summary().incidents
    warnings, squares = sheet_warnings(sheet), None
    tables = [
        changes(incidents, each)
        for each in headline_tables(options, incidents.everything().summary().in_areas > 0)
    ]
    # A Windows console has neither the arrows nor the minus sign.
    plain = sheet.look.texts(sheet.table).replace({"^[▲▼] ": "*", "−": "-"}, regex=True)
    lines = [
        headline_sentence(tables),
        sheet_sentence(sheet),
        f"{plain.to_string(index=False)}\n* A change beyond chance.",
    ]
    if out:
        write_workbook(out, incidents, options, agency)
    try:
        squares = (
            charts.square_layer(changed := rise_and_fall(incidents, options)).to_wkt().to_dict("records")
        )
        lines.append(charts.shift_sentence(changed))
    except InputError as error:
        lines.append(f"No map of rises and falls. {error}")
    lines.append(f"{described(last_days(incidents))}: {words.counted(recent, 'incident')}.")
    say(*warnings)
    facts = {
        "sentence": lines[0],
        "periods": change_table(sheet.found).to_dict("records"),
        "sheet": sheet.table.to_dict("records"),
        "squares": squares,
        "recent": recent,
    }
    return facts | {"warnings": warnings}, "\n\n".join(lines)
