"""Where offenders travel from and to, and along which streets."""

from analytics.errors import InputError
from analytics.travel import findings
from analytics.travel.options import Stage
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import runnable
from analytics.travel.widgets import draft, progress, stages, what_if
from analytics.web import access, controls, page, show, trips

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
    "generation": (Stage.GENERATION, stages.generation, [findings.origins, findings.destinations]),
    "distribution": (Stage.DISTRIBUTION, stages.distribution, [findings.between_zones]),
    "split": (Stage.SPLIT, stages.split, [findings.by_mode]),
    "assignment": (Stage.ASSIGNMENT, stages.assignment, [findings.street_loads, findings.top_routes]),
}

context = page.begin("travel", filtered=False)
tunes = not access.current().is_viewer
progress.resume(context.workspace)
try:
    inputs = TravelInputs.stored(context.workspace, draft.read())
except InputError as missing:
    show.problem(missing)
    if tunes:
        progress.opener()
        stages.set_up(context, draft.read())
else:
    project = progress.current(context, inputs)
    plan, last = project.plan, runnable(inputs)[-1]
    progress.bar(context, project, inputs)
    part = controls.tabs(PARTS, key="travel.part")
    if part != "setup" and trips.are_waiting():
        trips.upload_boxes(expanded=True)
    if part == "setup":
        if tunes:
            stages.set_up(context, plan)
        show.finding(findings.solved_trips, context, plan.through(Stage.SETUP))
    elif part in STAGES:
        stage, widgets, own = STAGES[part]
        if tunes:
            widgets(context, plan, inputs)
        if shown := progress.result(context, project, inputs, stage):
            for finding in own:
                show.finding(finding, context, shown)
    elif part == "what-if":
        if progress.result(context, project, inputs, last) == plan.through(last):
            if tunes:
                what_if.changes(context, plan, inputs)
            show.finding(findings.scenario, context, plan)
    elif shown := progress.result(context, project, inputs, last):
        if last is Stage.ASSIGNMENT:
            show.finding(findings.street_loads, context, shown)
        show.finding(findings.between_zones, context, shown.through(Stage.DISTRIBUTION))
    elif project.state(Stage.DISTRIBUTION, inputs) == "done":
        show.finding(findings.between_zones, context, plan.through(Stage.DISTRIBUTION))
