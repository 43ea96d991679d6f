"""The page's settings, as one set of options."""

from dataclasses import replace

import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.jurisdictions import PRESETS, JurisdictionOptions, gated
from analytics.analyses.jurisdictions.counting import offense_names
from analytics.analyses.jurisdictions.ranking import with_rates
from analytics.nibrs.attributes import COLUMN_SETS
from analytics.nibrs.clustering import METHODS
from analytics.nibrs.profiles import BASES
from analytics.store.nibrs import stored_files
from analytics.ui import controls

_PRESET_NAMES = {"standard": "Standard", "paper": "As in Zhao et al. (2014)"}


def settings(context: Context, tab: str) -> JurisdictionOptions:
    """The row has what this part of the page needs most, and the rest is folded away."""
    left, middle, right = st.columns(3)
    more = st.expander("Expert settings").columns(3)
    grouping = tab in ("clusters", "peers")
    with left:
        names = sorted(file.name for file in stored_files(context.workspace))
        usual = [file.name for file in gated.files(context, ())]
        files = controls.several("Data", names, key="jurisdictions.files", default=usual)
    with more[0]:
        name = controls.choice("Set-up", _PRESET_NAMES, key="jurisdictions.preset")
    options = replace(PRESETS[name], files=files)
    with more[0] if grouping else right:
        options = replace(options, offenses=_offenses(context, options))
    with more[1]:
        options = replace(
            options,
            columns=controls.choice(
                "Attributes", COLUMN_SETS, key=f"jurisdictions.{name}_columns", default=options.columns
            ),
            min_population=controls.number(
                "Fewest residents, for rates",
                1,
                10**7,
                key=f"jurisdictions.{name}_population",
                default=options.min_population,
            ),
            min_incidents=controls.number(
                "Fewest incidents, for shares",
                10,
                10**5,
                key="jurisdictions.incidents",
                default=options.min_incidents,
            ),
        )
    with more[0] if grouping else middle:
        targets, default = gated.targets(context, options)
        target = controls.choice("Target", targets, key="jurisdictions.target", default=default)
    with middle if grouping else more[2]:
        basis = controls.choice("Compare on", BASES, key=f"jurisdictions.{name}_basis", default=options.basis)
    with right if tab == "clusters" else more[2]:
        method = controls.choice("Clustering method", METHODS, key="jurisdictions.method")
    with more[2]:
        clusters = controls.optional_number(
            "Clusters, for Ward and k-means", 2, 26, key="jurisdictions.clusters"
        )
        weighted = controls.toggle(
            "Compare on what goes with the target",
            key=f"jurisdictions.{name}_weighted",
            default=options.weighted,
        )
    options = replace(
        options, target=target, basis=basis, method=method, clusters=clusters, weighted=weighted
    )
    if tab != "peers":
        return options
    with right:
        agencies = (matrix := gated.matrix(context, options)).agencies
        eligible = with_rates(matrix, options) if basis == "rates" else agencies
        busiest = (eligible if len(eligible) else agencies)["total"].fillna(0).idxmax()
        listed = agencies["name"].sort_values().to_dict()
        return replace(
            options, agency=controls.choice("My agency", listed, key="jurisdictions.agency", default=busiest)
        )


def _offenses(context: Context, options: JurisdictionOptions) -> tuple[str, ...]:
    files = gated.files(context, options.files)
    names = {
        code: name if name == code else f"{name} ({code})" for code, name in offense_names(files).items()
    }
    usual = "Assaults" if gated.matrix(context, options).subject == "assaults" else "All"
    choices = {"all": "All offenses", **names} if names else {}
    return controls.several("Offenses", choices, key="jurisdictions.offenses", placeholder=usual)
