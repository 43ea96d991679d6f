"""`beatlens overview`."""

from analytics.cli.common import IncidentInput, Reply
from analytics.core import words
from analytics.core.log import say
from analytics.errors import InputError
from analytics.overview import views
from analytics.overview.options import OverviewOptions
from analytics.overview.run import changes, last_days, rise_and_fall
from analytics.store.incidents import described


def overview(source: IncidentInput, options: OverviewOptions) -> Reply:
    incidents = source.incidents()
    found, recent = changes(incidents, options), last_days(incidents).summary().incidents
    table, warnings, squares = views.change_table(found), views.table_warnings(found), None
    tables = [
        changes(incidents, each)
        for each in views.headline_tables(incidents.everything().summary().in_areas > 0)
    ]
    lines = [views.headline_sentence(tables), views.table_sentence(found), table.to_string(index=False)]
    try:
        squares = views.square_layer(changed := rise_and_fall(incidents, options)).to_wkt().to_dict("records")
        lines.append(views.shift_sentence(changed))
    except InputError as error:
        lines.append(f"No map of rises and falls. {error}")
    lines.append(f"{described(last_days(incidents))}: {words.counted(recent, 'incident')}.")
    say(*warnings)
    facts = {"sentence": lines[0], "periods": table.to_dict("records"), "squares": squares, "recent": recent}
    return facts | {"warnings": warnings}, "\n\n".join(lines)
