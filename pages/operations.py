"""Plan an operation, and see whether it worked."""

from analytics.forecast.run.hot_spots import boxes_for
from analytics.operations import widgets
from analytics.web import page

widgets.page(page.begin("operations", filtered=False), boxes_for)
