"""Bring in incident files and map layers, see how they were read, and look after the workspace."""

from analytics.errors import InputError
from analytics.ui import access, controls, page, uploads
from analytics.ui.data import draft, groups, layers, manage, report, review, settings

PARTS = {
    "incidents": "Incidents",
    "groups": "Offense groups",
    "layers": "Map layers",
    "workspace": "Workspace",
}

context = page.begin("data", filtered=False)
part = controls.tabs(PARTS, key="data.part")
draft.show_news()

if part == "incidents":
    if not access.current().can_upload:
        uploads.admission()
    if pending := draft.upload_box("Incident file", "incidents", "A first file, or this week's export."):
        review.review(pending, context)
    else:
        manage.formats_and_limits()
        if dataset := manage.chosen_dataset(context):
            report.report(dataset, context)
            manage.manage(dataset, context)
elif part == "layers":
    layers.layers(context)
else:
    draft.discard()
    if part == "workspace":
        settings.settings(context)
    elif dataset := manage.chosen_dataset(context):
        groups.groups(dataset, context)
    else:
        raise InputError("There are no offenses to group yet. Import an incident file first.")
