"""The blocks and intersections with the most incidents."""

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.register import finding
from analytics.places import behind, gated, views
from analytics.places.options import StreetOptions
from analytics.render.exports import layer_downloads
from analytics.render.finding import Finding
from analytics.render.maps import Map


@finding("places.hot_streets", "Blocks and intersections", public=True)
def hot_streets(context: Context, options: StreetOptions) -> Finding:
    found = gated.ranking(context, options)
    return Finding(
        found.sentence,
        warnings=found.warnings,
        map=Map([views.street_features(found.listed)], backdrop(context)),
        table=views.street_table(found.listed),
        notes=found.notes,
        downloads=layer_downloads("hot-streets", found.whole),
        behind=behind.places(context, options, found.listed),
        pinned=True,
    )
