"""Where offenders travel from and to, and along which streets."""

from analytics.analyses.travel import difference, ends, flows, mode_split, observed, routes
from analytics.analyses.travel.project import runnable
from analytics.analyses.travel.sources import Sources
from analytics.errors import InputError
from analytics.travel.plan import Stage
from analytics.ui import access, controls, page, show, trips
from analytics.ui.travel import draft, progress, settings, what_if

PARTS = {
    "results": "Results",
    "setup": "Set-up",
    "generation": "1 Generation",
    "distribution": "2 Distribution",
    "split": "3 Mode split",
    "assignment": "4 Assignment",
    "what-if": "What if",
}
STAGES = {
    "generation": (Stage.GENERATION, settings.generation, [ends.origins, ends.destinations]),
    "distribution": (Stage.DISTRIBUTION, settings.distribution, [flows.between_zones]),
    "split": (Stage.SPLIT, settings.split, [mode_split.by_mode]),
    "assignment": (Stage.ASSIGNMENT, settings.assignment, [routes.street_loads, routes.top_routes]),
}

context = page.begin("travel", filtered=False)
tunes = not access.current().is_viewer
progress.resume(context.workspace)
try:
    sources = Sources.stored(context.workspace, draft.read())
except InputError as missing:
    show.problem(missing)
    if tunes:
        settings.set_up(context, draft.read())
else:
    project = progress.current(context, sources)
    plan, last = project.plan, runnable(sources)[-1]
    progress.bar(context, project, sources)
    part = controls.tabs(PARTS, key="travel.part")
    if part != "setup" and trips.are_waiting():
        trips.upload_boxes(expanded=True)
    if part == "setup":
        if tunes:
            settings.set_up(context, plan)
        show.finding(observed.solved_trips, context, plan.through(Stage.SETUP))
    elif part in STAGES:
        stage, widgets, findings = STAGES[part]
        if tunes:
            widgets(context, plan, sources)
        if shown := progress.result(context, project, sources, stage):
            for finding in findings:
                show.finding(finding, context, shown)
    elif part == "what-if":
        if progress.result(context, project, sources, last) == plan.through(last):
            if tunes:
                what_if.editor(context, plan, sources)
            show.finding(difference.scenario, context, plan)
    elif shown := progress.result(context, project, sources, last):
        if last is Stage.ASSIGNMENT:
            show.finding(routes.street_loads, context, shown)
        show.finding(flows.between_zones, context, shown.through(Stage.DISTRIBUTION))
    elif project.state(Stage.DISTRIBUTION, sources) == "done":
        show.finding(flows.between_zones, context, plan.through(Stage.DISTRIBUTION))
