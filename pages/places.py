"""The blocks and intersections that hold the crime."""

from analytics.places import findings
from analytics.places.options import StreetOptions
from analytics.web import page, show
from analytics.web.form import Form

context = page.begin("places")
form = Form(StreetOptions(), "places")
form.row("top", "recent_days", "reach_m")
show.finding(findings.hot_streets, context, form.options)
