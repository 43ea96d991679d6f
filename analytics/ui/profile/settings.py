"""The expert settings of a profile."""

import streamlit as st

from analytics.analyses.context import Context
from analytics.profiling.settings import DECAYS, DISTANCES, FEWEST_CELLS, MOST_CELLS, PRIORS, Settings
from analytics.spatial.decay import DEFAULTS
from analytics.store.trips import load_zones
from analytics.ui import controls

_AUTOMATIC = {"": "Automatic"}
_PARAMETERS = {
    "a": "Height",
    "slope": "Slope per mile",
    "rate": "Rate per mile",
    "mean": "Mean",
    "sd": "Standard deviation",
    "peak": "Peak (miles)",
}


def expert_settings(context: Context) -> tuple[Settings, bool]:
    """The settings, and whether to use the solved cases."""
    item, units = context.workspace.item, context.units
    zones, solved = item("zones"), item("trips") is not None
    with st.expander("Expert settings"):
        general, journey, others = st.columns(3, gap="medium")
        with general:
            st.markdown("**Where a home may be**")
            use_solved = not solved or controls.toggle(
                "Use the solved cases", key="profile.solved", default=True
            )
            solved = solved and use_solved
            priors = {
                name: PRIORS[name]
                for name, can in (("solved", solved), ("dwellings", zones), ("none", True))
                if can
            }
            prior = controls.choice(
                "Prior of the automatic method", _AUTOMATIC | priors, key="profile.prior",
                help="Solved cases carry the pattern of past arrests. Dwellings come from the zones file.",
            )  # fmt: skip
            dwellings = ""
            if zones and prior == "dwellings":
                columns = {name: name for name in load_zones(zones).attributes}
                dwellings = controls.choice(
                    "Column of dwellings", _AUTOMATIC | columns, key="profile.dwellings"
                )
            over_zones = bool(zones) and controls.toggle("Rank whole zones", key="profile.zones")
            cells = controls.optional_number(
                "Grid cells", FEWEST_CELLS, MOST_CELLS, key="profile.cells", step=1000
            )
        with journey:
            st.markdown("**Journey to crime**")
            distances = {
                name: label for name, label in DISTANCES.items() if name != "streets" or item("streets")
            }
            distance = controls.choice("Distance", distances, key="profile.distance")
            decays = {name: label for name, label in DECAYS.items() if name != "calibrated" or solved}
            decay = controls.choice(
                "Decay", _AUTOMATIC | decays, key="profile.decay",
                help="How the chance of a trip falls with its length. Calibrated follows the solved cases.",
            )  # fmt: skip
            fit = (
                decay in DEFAULTS and solved and controls.toggle("Fit to the solved cases", key="profile.fit")
            )
            parameters = tuple(
                (
                    name,
                    controls.number(
                        _PARAMETERS[name],
                        -1e4,
                        1e4,
                        key=f"profile.{decay}.{name}",
                        default=usual,
                        format="%g",
                    ),
                )
                for name, usual in ({} if fit else DEFAULTS.get(decay, {})).items()
            )
        with others:
            st.markdown("**Bayesian methods and Rossmo's formula**")
            bandwidth = controls.optional_number(
                f"Bandwidth ({units.symbol})", 0.01, 100.0, key="profile.bandwidth"
            )
            weight = controls.number(
                "Weight of journey to crime in the average",
                0.0,
                1.0,
                key="profile.weight",
                default=0.5,
                step=0.1,
            )
            buffer = controls.optional_number(
                f"Rossmo's buffer ({units.symbol})", 0.0, 100.0, key="profile.buffer"
            )
            exponent = controls.number(
                "Rossmo's exponents", 0.1, 10.0, key="profile.exponent", default=1.2, step=0.1
            )
    settings = Settings(
        prior or None,
        decay or None,
        parameters,
        fit,
        distance,
        bandwidth and bandwidth * units.meters,
        weight,
        buffer and buffer * units.meters,
        exponent,
        over_zones,
        cells,
        dwellings or None,
    )
    return settings, use_solved
