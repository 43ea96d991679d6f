"""Bring in incident files and map layers, see how they were read, and look after the workspace."""

from dataclasses import replace

from analytics.core.filter import Filter
from analytics.data.widgets import groups, layers, manage, report, review
from analytics.errors import InputError
from analytics.places import widgets as addresses
from analytics.web import access, controls, page, trash, uploads
from analytics.web.admission import admission

PARTS = {
    "incidents": "Incidents",
    "addresses": "Addresses",
    "groups": "Offense groups",
    "layers": "Map layers",
    "trash": "Trash",
    "workspace": "Workspace",
}

context = page.begin("data", filtered=False)
match controls.tabs(PARTS, key="data.part"):
    case "incidents":
        if not access.current().can_upload:
            admission()
        if pending := uploads.box(
            "Incident file", key="incidents", help="A first file, or this week's export."
        ):
            review.review(pending, context)
        else:
            manage.formats_and_limits()
            if dataset := manage.chosen_dataset(context):
                report.report(dataset, context, addresses.summary)
                manage.manage(dataset, context)
    case "addresses":
        if (dataset := manage.chosen_dataset(context)) is None:
            raise InputError("There are no addresses to place yet. Import an incident file first.")
        addresses.geocoding(dataset, replace(context, filter=Filter(dataset=dataset.name)))
    case "groups":
        if (dataset := manage.chosen_dataset(context)) is None:
            raise InputError("There are no offenses to group yet. Import an incident file first.")
        groups.groups(dataset, context)
    case "layers":
        layers.layers(context)
    case "trash":
        trash.contents(context.workspace)
    case "workspace":
        manage.settings(context)
