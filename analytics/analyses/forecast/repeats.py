"""Near repeats."""

from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.forecast import gated
from analytics.analyses.forecast.options import RepeatOptions
from analytics.analyses.gated import selection
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.forecast import repeats


@finding("forecast", "Near repeats", public=True)
def near_repeats(context: Context, options: RepeatOptions) -> Finding:
    result, notes = gated.near_repeats(context, options)
    table = repeats.knox_table(result, context.units)
    return Finding(
        repeats.sentence(result, context.units),
        charts=[repeats.ratio_chart(table)],
        table=table,
        notes=[
            f"{selection(context)}.",
            *notes,
            repeats.method_note(result),
        ],
        downloads=[table_download("Knox table (CSV)", "near-repeats", table)],
    )
