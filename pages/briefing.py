"""Arrange findings into briefings, add notes, and download, issue or share them."""

from analytics.briefing.widgets import parts
from analytics.web import access, controls, page

PARTS = {"write": "Write", "issued": "Issued", "letterhead": "Agency and logo"}

context, granted = page.begin("briefing", filtered=False), access.current()
if granted.is_viewer and granted.link and "briefing" in granted.link.pages:
    parts.shared(context)
else:
    match controls.tabs(PARTS, key="briefing.part") if granted.can_edit else "write":
        case "write":
            parts.own(context)
        case "issued":
            parts.issued_list(context.workspace)
        case "letterhead":
            parts.letterhead_form(context.workspace)
