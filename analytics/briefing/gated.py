"""The one briefing that a link shows."""

from dataclasses import replace

from analytics.analysis.briefings import BRIEFINGS
from analytics.analysis.context import Context
from analytics.analysis.gate import gated
from analytics.analysis.recipes import Briefing
from analytics.core.privacy import Gate


@gated
def shared(context: Context, gate: Gate, saved: str) -> Briefing | None:
    """Its recipes only: each finding then passes the gate by itself."""
    found = [BRIEFINGS.load(item) for item in context.workspace.items(BRIEFINGS.kind) if item.saved == saved]
    return replace(found[0], detail=found[0].detail and not gate.closed) if found else None
