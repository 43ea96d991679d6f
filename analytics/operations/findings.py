"""An operation's finding."""

from dataclasses import replace

import pandas as pd

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.register import finding
from analytics.core import words
from analytics.core.filter import NO_DATES, Filter
from analytics.operations import views
from analytics.operations.options import OperationOptions
from analytics.operations.run.evaluation import evaluation
from analytics.operations.run.stored import meant
from analytics.render.exports import table_download
from analytics.render.finding import Behind, Finding
from analytics.render.maps import MOST_POINTS, Features, Map
from analytics.spatial.shapes import as_text


@finding("operations.result", "Did it work?")
def result(context: Context, options: OperationOptions) -> Finding:
    operation = meant(context.workspace, options)
    context = replace(context, filter=Filter(dataset=operation.dataset, offenses=operation.offenses))
    found, chosen = evaluation(context.incidents, operation), context.incidents.filter.offenses
    counted = Filter(dataset=operation.dataset, offenses=found.offenses).during(found.span)
    inside = [
        replace(counted, inside=(as_text(zone.shape),), shape_name=f"the {name.lower()}")
        for name, zone in views.zones(found).items()
    ]
    layers, table = views.outlines(operation.targets, operation.control, found.buffer), views.table(found)
    judged = bool(found.targets.result.verdict)
    if judged:
        rows = pd.concat(
            replace(context, filter=each).incidents.query("incidents/located") for each in inside
        )
        layers += [Features.points("Incidents", rows["lon"], rows["lat"], size=3)] * (
            len(rows) <= MOST_POINTS
        )
    counts = Behind(inside[0], cell=lambda row, column: inside[row] if column == views.OBSERVED else None)
    return Finding(
        views.sentence(found),
        title=f"{options.name}: {'did it work?' if judged else 'what could be seen?'}",
        warnings=[*filter(None, [found.uncovered]), *found.warnings],
        points=views.points(found, context.units),
        map=Map(layers, backdrop(context)),
        charts=[views.chart(found, name) for name in views.zones(found)],
        table=table,
        notes=views.notes(found),
        downloads=[table_download("CSV", "operation", table)],
        selection=f"{words.listed(chosen) or 'All offenses'} in {operation.places}, {words.days(*found.span)}",
        behind=counts if judged else Behind(inside[0].without(*NO_DATES)),
    )
