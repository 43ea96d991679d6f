"""The open project: which stages are done, and the buttons that run, download, save and open it."""

from functools import partial

import streamlit as st

from analytics.analysis.context import Context
from analytics.core import words
from analytics.errors import InputError
from analytics.reading.files import load
from analytics.render.exports import Download
from analytics.store.workspace import LONGEST_NAME, Workspace, valid_name
from analytics.travel import gated
from analytics.travel.options import STAGES, Stage, TravelOptions
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import (
    KIND,
    Project,
    State,
    load_project,
    project_names,
    runnable,
    save_project,
)
from analytics.travel.run.project_file import read_project, store_project
from analytics.travel.views.folders import project_zip
from analytics.travel.widgets import draft
from analytics.web import access, actions, controls, downloads, show, trash, uploads
from analytics.web.actions import Done
from analytics.web.text import escape

NAME = draft.key("project")

_BADGES: dict[State, str] = {
    "done": ":green-badge[:material/check: {}: done]",
    "stale": ":orange-badge[:material/history: {}: stale]",
    "failed": ":red-badge[:material/error: {}: failed]",
    "not run": ":gray-badge[{}: not run]",
}


def resume(workspace: Workspace) -> None:
    """A visit that brings no settings opens the latest saved project."""
    bare = access.current().can_edit and not controls.get(NAME) and draft.read() == TravelOptions()
    if bare and _slot() not in st.session_state and (names := project_names(workspace)):
        _open(workspace, names[0])


def current(context: Context, inputs: TravelInputs) -> Project:
    """The plan on the page with this tab's runs. A new tab has the saved project's, or else runs everything."""
    plan = draft.read()
    if access.current().is_viewer:
        with st.spinner("Working…", show_time=True):
            return gated.project(context, plan)
    if _slot() in st.session_state:
        return Project(plan, st.session_state[_slot()])
    saved = _saved(context.workspace)
    if saved and saved.plan == plan:
        st.session_state[_slot()] = saved.runs
        return saved
    return _run(Project(plan), inputs, Stage.ASSIGNMENT)


def bar(context: Context, project: Project, inputs: TravelInputs) -> None:
    states = {stage: project.state(stage, inputs) for stage in runnable(inputs)}
    results = Download("Results only", "travel_results.zip", partial(project_zip, project, inputs))
    if access.current().is_viewer:
        if context.detail:
            downloads.button(results)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Run all stages", type="secondary" if set(states.values()) == {"done"} else "primary"):
            _run(project, inputs, Stage.ASSIGNMENT)
            st.rerun()
        _defaults(project.plan)
        if states[Stage.GENERATION] == "done":
            _downloads(results, project, inputs)
        opener()
        _files(context.workspace, project)
    st.markdown(
        " ".join(
            _BADGES[states[stage]].format(stage.title)
            if stage in states
            else f":gray-badge[{stage.title}: needs streets]"
            for stage in STAGES
        )
    )


def opener() -> None:
    """For a project that was downloaded, here or anywhere else."""
    if not access.current().can_upload:
        return
    with st.popover("Open a project file", icon=":material/folder_open:"), show.problems():
        if not (file := uploads.box("A downloaded travel project", key="travel project")):
            return
        found = file.once("project", None, lambda: read_project(load(file.upload)))
        names = words.listed([name for name, _ in found.inputs.values()])
        st.write(
            escape(f"This is “{found.name}”, with {names}. They are added, and nothing here is replaced.")
        )

        def store() -> Done | None:
            with uploads.destination(found.name, file) as workspace:
                name, _ = store_project(workspace, found)
            # In a new workspace, the first visit opens it.
            return (
                _open(workspace, name) if workspace == access.current().workspace else Done(f"Opened {name}.")
            )

        actions.button("Open this project", file.as_shown(store), key=file.key("open"), type="primary")


def _downloads(results: Download, project: Project, inputs: TravelInputs) -> None:
    name = next(iter(controls.get(NAME)), "Travel project")
    with st.popover("Download", icon=":material/download:"):
        downloads.button(results)
        st.caption("Tables and map layers, by zone and street.")
        downloads.button(
            Download("The whole project", "travel_project.zip", partial(project_zip, project, inputs, name))
        )
        st.caption("Beatlens can open this one again. It also has the solved cases, with offenders' homes.")


def result(context: Context, project: Project, inputs: TravelInputs, stage: Stage) -> TravelOptions | None:
    """The plan whose result to show for a stage, if any. Says so when that is not the plan on the page."""
    if stage not in runnable(inputs):
        st.info("Network assignment needs street centerlines. Add a street layer on the Data page.")
        return None
    state = project.state(stage, inputs)
    if state == "done":
        return project.plan.through(stage)
    last = project.last_result(stage, context.workspace)
    failed = next(
        (own for own in runnable(inputs)[: stage + 1] if project.state(own, inputs) == "failed"), None
    )
    if failed is not None:
        show.problem(InputError(f"{failed.title} failed. {project.runs[failed].error}"))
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
            _run(project, inputs, stage)
            st.rerun()
    return last


def _slot() -> str:
    return f"travel runs:{access.current().id}"


def _run(project: Project, inputs: TravelInputs, last: Stage) -> Project:
    for stage in runnable(inputs)[: last + 1]:
        with st.spinner(f"{stage.title}…", show_time=True):
            project = project.run(inputs, stage)
        if project.runs[stage].error:
            break
    st.session_state[_slot()] = project.runs
    return project


def _defaults(plan: TravelOptions) -> None:
    def reset() -> Done:
        st.session_state.pop(_slot(), None)  # so the page runs every stage
        return controls.replace_all(
            draft.settings(vars(plan.through(Stage.SETUP))), "Every stage has its defaults."
        )

    changed = [
        stage.title
        for stage in (*STAGES, Stage.WHAT_IF)
        if plan.of_stage(stage) != TravelOptions().of_stage(stage)
    ]
    if changed:
        question = f"This drops your settings under {words.listed(changed, 5)}, and keeps the set-up."
        actions.confirmed("Run all with defaults", question, "Drop them and run", reset, key="defaults")


def _saved(workspace: Workspace) -> Project | None:
    return load_project(workspace, names[0]) if (names := controls.get(NAME)) else None


def _stamp(workspace: Workspace, name: str) -> list[str]:
    item = workspace.item(KIND, name)
    return [name, item.saved if item else ""]


def _open(workspace: Workspace, name: str) -> Done | None:
    if (project := load_project(workspace, name)) is None:
        return None
    st.session_state[_slot()] = project.runs
    return controls.replace_all(
        draft.settings(vars(project.plan)) | {NAME: _stamp(workspace, name)}, f"Opened {name}."
    )


def _files(workspace: Workspace, project: Project) -> None:
    """Saving, opening and deleting."""
    if not access.current().can_edit:
        st.caption("The sample’s project cannot be saved.")
        return
    saved, names = _saved(workspace), project_names(workspace)
    name = controls.get(NAME)[0] if saved else ""
    key = f"project name:{name}"

    def save(agreed: str) -> str:
        typed = valid_name(st.session_state[key])
        if typed not in (name, agreed) and typed in project_names(workspace):
            raise InputError(f"There is a project named {typed} already. Replace it, or type another name.")
        with workspace.writing():
            # What someone else saved under this name since it was opened is not written over.
            is_open = controls.get(NAME) == _stamp(workspace, typed)
            replaces = not is_open and typed in project_names(workspace)
            save_project(workspace, typed, project, is_open=is_open)
            _open(workspace, typed)
        return f"Saved {typed}." + " What was saved under that name before is in the trash." * replaces

    with st.popover("Save or open", icon=":material/save:"):
        typed = st.text_input(
            "Project name", name, max_chars=LONGEST_NAME, placeholder="Burglaries 2025", key=key
        )
        taken = typed if (typed := " ".join(typed.split())) in set(names) - {name} else ""
        label = "Replace the project of that name" if taken else "Save"
        actions.button(label, partial(save, taken), key="save project", type="primary")
        if names:
            other = st.selectbox("Saved projects", names)
            label = (
                "Open"
                if saved == project or project.plan == TravelOptions()
                else "Open, and drop my unsaved changes"
            )
            actions.button(label, partial(_open, workspace, other), key=f"open:{other}")
    if saved and (item := workspace.item(KIND, name)):
        trash.delete_button(item, "Delete this project")
    changed = "" if saved == project else ", with unsaved changes"
    st.caption(escape(f"Project: {name}{changed}." if saved else "This project is not saved yet."))
