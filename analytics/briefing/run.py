"""A briefing's findings, computed afresh, for the whole city or for each of its areas."""

import re
from dataclasses import dataclass, replace

from analytics.analysis.context import Context
from analytics.analysis.gated import area_names
from analytics.analysis.recipes import Briefing, Entry
from analytics.briefing.options import BriefingOptions
from analytics.core.filter import Filter
from analytics.core.options import options_of
from analytics.errors import InputError
from analytics.render.finding import Finding
from analytics.store.workspace import Workspace

MOST_AREAS = 400
_KINDS_OF_AREA = re.compile("district|precinct|division|sector|beat|zone|ward", re.I)


@dataclass(frozen=True)
class Section:
    title: str
    finding: Finding
    dataset: str
    note: str  # the analyst's own


def as_asked(briefing: Briefing, options: BriefingOptions) -> Briefing:
    given = {
        name: value
        for name in ("title", "note", "each_area")
        if (value := getattr(options, name)) is not None
    }
    entries = (
        replace(each, options=each.options | {"week_ends": options.week_ends})
        if options.week_ends and "week_ends" in options_of(each.analysis.model)
        else each
        for each in briefing.entries
    )
    return replace(briefing, **given, entries=tuple(entries), detail=briefing.detail and options.detail)


def editions(briefing: Briefing, workspace: Workspace) -> dict[str, Briefing]:
    """One for each area, by what it is called, or else the briefing alone, under no name."""
    if not briefing.each_area:
        return {"": briefing}
    filter = briefing.filter
    areas = Filter(dataset=briefing.dataset, geography=filter.geography, areas=filter.areas)
    column, names = area_names(Context(workspace, areas, briefing.detail))
    if not names:
        raise InputError("These incidents name no beat or district. Add a layer of them on the Data page.")
    if len(names) > MOST_AREAS:
        raise InputError(
            f"A briefing can be made for up to {MOST_AREAS} areas, and there are {len(names):,}. Choose some of them."
        )
    kind = found[0].capitalize() if (found := _KINDS_OF_AREA.search(column)) else "Area"
    called = {f"{kind} {name}" if name.isdecimal() else name: name for name in names}
    return {
        label: replace(briefing, title=f"{briefing.title}: {label}", filter=replace(filter, areas=(name,)))
        for label, name in called.items()
    }


def sections_of(briefing: Briefing, workspace: Workspace) -> list[Section]:
    """Without detail, those that are all detail are left out."""
    entries = (
        each for each in briefing.narrowed(briefing.filter).entries if briefing.detail or each.analysis.public
    )
    return [section_of(entry, workspace, briefing.detail) for entry in entries]


def section_of(entry: Entry, workspace: Workspace, detail: bool) -> Section:
    """One that can no longer be computed says why, in its place."""
    analysis, context = entry.analysis, Context(workspace, entry.filter, detail)
    try:
        finding = analysis(context, analysis.model.of(entry.options))
    except InputError as error:
        finding = Finding(f"Left out. {error}", selection=entry.selection(workspace, detail))
    return Section(finding.title or analysis.title, finding, entry.filter.dataset or "", entry.note)
