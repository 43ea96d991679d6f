"""The open project: which stages are done, and the buttons that run, download, save and open it."""

from functools import partial

import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.travel.folders import project_zip
from analytics.analyses.travel.project import (
    KIND,
    Project,
    State,
    load_project,
    project_names,
    runnable,
    save_project,
)
from analytics.analyses.travel.sources import Sources
from analytics.errors import InputError
from analytics.store.workspace import LONGEST_NAME, Workspace, valid_name
from analytics.travel.plan import STAGES, Plan, Stage
from analytics.ui import access, controls, downloads, show
from analytics.ui.text import plain
from analytics.ui.travel import draft
from analytics.views.exports import Download

NAME = draft.key("project")

_BADGES: dict[State, str] = {
    "done": ":green-badge[:material/check: {}: done]",
    "stale": ":orange-badge[:material/history: {}: stale]",
    "failed": ":red-badge[:material/error: {}: failed]",
    "not run": ":gray-badge[{}: not run]",
}


def resume(workspace: Workspace) -> None:
    """A visit that brings no settings opens the latest saved project."""
    bare = access.current().can_edit and not controls.get(NAME) and draft.read() == Plan()
    if bare and _slot() not in st.session_state and (names := project_names(workspace)):
        _open(workspace, names[0])


def current(context: Context, sources: Sources) -> Project:
    """The plan on the page with this tab's runs. A new tab has the saved project's, or else runs everything."""
    plan = draft.read()
    if _slot() in st.session_state and not access.current().is_viewer:
        return Project(plan, st.session_state[_slot()])
    saved = _saved(context.workspace)
    if saved and saved.plan == plan and not access.current().is_viewer:
        st.session_state[_slot()] = saved.runs
        return saved
    return _run(Project(plan), sources, Stage.ASSIGNMENT)


def bar(context: Context, project: Project, sources: Sources) -> None:
    states = {stage: project.state(stage, sources) for stage in runnable(sources)}
    whole = Download("The whole project", "travel_project.zip", partial(project_zip, project, sources))
    if access.current().is_viewer:
        downloads.button(whole)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Run all stages", type="secondary" if set(states.values()) == {"done"} else "primary"):
            _run(project, sources, Stage.ASSIGNMENT)
            st.rerun()
        if st.button("Run all with defaults", help="Resets every stage’s settings, and keeps the set-up."):
            plan = project.plan.through(Stage.SETUP)
            draft.write(vars(plan))
            _run(Project(plan), sources, Stage.ASSIGNMENT)
            st.rerun()
        if states[Stage.GENERATION] == "done":
            downloads.button(whole)
        _files(context.workspace, project)
    st.markdown(
        " ".join(
            _BADGES[states[stage]].format(stage.title)
            if stage in states
            else f":gray-badge[{stage.title}: needs streets]"
            for stage in STAGES
        )
    )


def result(context: Context, project: Project, sources: Sources, stage: Stage) -> Plan | None:
    """The plan whose result to show for a stage, if any. Says so when that is not the plan on the page."""
    if stage not in runnable(sources):
        st.info("Network assignment needs street centerlines. Add a street layer on the Data page.")
        return None
    state = project.state(stage, sources)
    if state == "done":
        return project.plan.through(stage)
    last = project.last_result(stage, context.workspace)
    failed = next(
        (own for own in runnable(sources)[: stage + 1] if project.state(own, sources) == "failed"), None
    )
    if failed is not None:
        cause = project.runs[failed].error if context.detail else "Tell whoever sent you the link."
        show.problem(InputError(f"{failed.title} failed. {cause}"))
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        if state == "not run":
            st.info("This stage has not been run.", width="stretch")
        else:
            shown = "Below is its last result, from before the change." if last else "Run it again."
            st.warning(
                f"{stage.title} is stale: its settings or data have changed. {shown}",
                icon=":material/history:",
            )
        if st.button("Run up to here", type="primary"):
            _run(project, sources, stage)
            st.rerun()
    return last


def _slot() -> str:
    return f"travel runs:{access.current().id}"


def _run(project: Project, sources: Sources, last: Stage) -> Project:
    for stage in runnable(sources)[: last + 1]:
        with st.spinner(f"{stage.title}…", show_time=True):
            project = project.run(sources, stage)
        if project.runs[stage].error:
            break
    st.session_state[_slot()] = project.runs
    return project


def _saved(workspace: Workspace) -> Project | None:
    return load_project(workspace, names[0]) if (names := controls.get(NAME)) else None


def _open(workspace: Workspace, name: str) -> None:
    if project := load_project(workspace, name):
        draft.write(vars(project.plan))
        controls.put(NAME, [name])
        st.session_state[_slot()] = project.runs


def _files(workspace: Workspace, project: Project) -> None:
    """Saving, opening and deleting."""
    if not access.current().can_edit:
        st.caption("The sample’s project cannot be saved.")
        return
    saved, names = _saved(workspace), project_names(workspace)
    name = controls.get(NAME)[0] if saved else ""
    with st.popover("Save or open", icon=":material/save:"), show.problems():
        typed = st.text_input("Project name", name, max_chars=LONGEST_NAME, placeholder="Burglaries 2025")
        replaces = typed.strip() and valid_name(typed) in set(names) - {name}
        if st.button("Replace the project of that name" if replaces else "Save", type="primary"):
            controls.put(NAME, [save_project(workspace, typed, project)])
            st.rerun()
        if names:
            other = st.selectbox("Saved projects", names)
            with st.container(horizontal=True):
                if st.button("Open"):
                    _open(workspace, other)
                    st.rerun()
                sure = st.checkbox("Delete it for good")
                if st.button("Delete", disabled=not sure):
                    workspace.delete(KIND, other)
                    st.rerun()
    changed = "" if saved == project else ", with unsaved changes"
    st.caption(plain(f"Project: {name}{changed}." if saved else "This project is not saved yet."))
