"""The weekly picture."""

from analytics.analyses import overview
from analytics.ui import page, show

show.finding(overview.density, page.begin("overview"), overview.OverviewOptions())
