"""Question the records: list, count and take away the incidents that pass the filter."""

from analytics.incidents import findings
from analytics.incidents.widgets import counting, listing
from analytics.profile.widgets import picked, series
from analytics.web import access, controls, page, show
from analytics.web.filter import opening

context = page.begin("incidents")
part = (
    controls.tabs({"list": "Map and list", "counts": "Counts"}, key=opening.PART)
    if context.detail
    else "counts"
)
if part == "counts":
    show.finding(findings.counts, context, counting.chosen_options(context))
else:
    links_crimes = not access.current().is_viewer and context.whole.summary().located
    shown = listing.Listing(context, listing.chosen_options(context), picked.among if links_crimes else None)
    more = series.hand_over if links_crimes else None
    if not show.finding(findings.listing, context, shown.options, body=shown.draw, more=more):
        shown.draw_empty()
