"""An evaluation as sentences, a table, a chart and a map's layers."""

from datetime import timedelta
from typing import Any

import altair as alt
import pandas as pd
import shapely

from analytics.core import words
from analytics.core.units import Units
from analytics.operations.methods.expected import Expectation
from analytics.operations.run.evaluation import Evaluation, Zone
from analytics.render.colors import BLUE, GRAY, GREEN, ORANGE, RED
from analytics.render.maps import Features
from analytics.spatial.shapes import polygons

VERDICTS = {"fell": "Fell", "rose": "Rose", "unclear": "Too few to tell"}
OBSERVED = "Incidents"
_LEADS = {
    "fell": "Crime fell in the targets, by more than chance.",
    "rose": "Crime rose in the targets, by more than chance.",
    "unclear": "There are too few incidents to tell whether it worked.",
}
# A fall that few operations reach.
_AMBITIOUS = 0.4


def sentence(found: Evaluation) -> str:
    result, when = found.targets.result, words.days(*found.span)
    if result.verdict:
        return (
            f"{_LEADS[result.verdict]} From {when}, the targets had {_against(result)} had nothing been done. "
            f"The true change may be anywhere from {_changes(result)}."
        )
    low, high = result.range
    return (
        f"{_detectable(result)} With nothing done, expect about {words.amount(result.mean)} incidents in the targets "
        f"in {words.counted(found.options.days, 'day')}, and by chance anything from {low:,} to {high:,}."
    )


def points(found: Evaluation, units: Units) -> list[str]:
    result, said = found.targets.result, []
    if found.buffer and (verdict := found.buffer.result.verdict):
        meaning = {
            "fell": "That is a fall beyond chance"
            + ", so the benefit may have spread" * (result.verdict == "fell"),
            "rose": "That is a rise beyond chance, so crime may have moved there",
            "unclear": "That could be chance",
        }
        width = units.distance(found.options.buffer_m)
        said.append(f"The {width} around them had {_against(found.buffer.result)}. {meaning[verdict]}.")
    elif found.options.buffer_m and not found.buffer:
        said.append("The buffer has no comparable places, and is not judged.")
    if result.verdict == "unclear":
        said.append(_detectable(result))
    elif not result.verdict and (result.detectable or 1) > _AMBITIOUS:
        said.append("More places, more offenses or a longer operation would let a smaller fall show.")
    if control := found.control:
        said.append(
            f"Against the control area, {found.options.control_places}, the targets and their buffer changed by "
            f"{words.signed(control.difference)} incidents ({words.signed(control.low)} to "
            f"{words.signed(control.high)}). That is fair only if the control is as busy, and was chosen alike."
        )
    return said


def _against(result: Expectation) -> str:
    return f"{words.counted(result.observed or 0, 'incident')}, against {words.amount(result.mean)} expected"


def _changes(result: Expectation) -> str:
    return " to ".join(
        f"{abs(share):,.0%} {'more' if share > 0 else 'fewer'}" for share in result.change_interval
    )


def _detectable(result: Expectation) -> str:
    if result.detectable is None:
        return (
            "These places have so few incidents that no fall could be told from chance, not even one to zero."
        )
    return f"It takes a fall of {result.detectable:.0%} or more to be seen here, four times in five."


def zones(found: Evaluation) -> dict[str, Zone]:
    return {"Targets": found.targets} | ({"Buffer": found.buffer} if found.buffer else {})


def figures(result: Expectation) -> dict[str, Any]:
    """For programs. Changes are in percent."""
    (low, high), fall = result.range, result.detectable
    planned = {"expected": result.mean, "low": low, "high": high, "detectable_fall": fall and 100 * fall}
    if result.observed is None:
        return planned
    changes = [100 * share for share in (result.observed / result.mean - 1, *result.change_interval)]
    named = zip(("change", "change_low", "change_high"), changes, strict=True)
    return {"observed": result.observed, "verdict": result.verdict} | planned | dict(named)


def table(found: Evaluation) -> pd.DataFrame:
    def row(name: str, result: Expectation) -> dict[str, Any]:
        expected = {"Expected": round(result.mean, 1), "By chance": "{:,} to {:,}".format(*result.range)}
        if not result.verdict:
            fall = f"{result.detectable:.0%} or more" if result.detectable else "None"
            return {"Where": name} | expected | {"Fall that could be seen": fall}
        judged = {"True change": _changes(result), "Verdict": VERDICTS[result.verdict]}
        return {"Where": name, OBSERVED: result.observed} | expected | judged

    return pd.DataFrame(row(name, zone.result) for name, zone in zones(found).items())


def notes(found: Evaluation) -> list[str]:
    earlier = [each.verdict for each in found.targets.periods[:-1]]
    reasons = {
        why: [name for name in found.left_out if found.left_out[name] == why]
        for why in found.left_out.values()
    }
    said = [
        f"The expected count is what happened in {found.targets.copies:,} places of the same shapes elsewhere, given "
        "their history. So it allows for the season, the city's trend, and spikes that fade by themselves.",
        "The range is where the count would fall 95 times in 100 with nothing done.",
        *(f"Left out: {words.listed(names, 8)}, since {why}." for why, names in reasons.items()),
    ]
    if earlier:
        said.insert(
            2,
            f"It held the targets' count in {earlier.count('unclear')} of the {len(earlier)} periods before.",
        )
    if found.unplaced:
        said.append(
            f"Not counted: {words.counted(found.unplaced, 'incident')} of those days without coordinates."
        )
    return [
        *said,
        "Anything else that changed in these places at the same time counts as the operation's doing.",
    ]


def chart(found: Evaluation, name: str) -> Any:
    """Each period's count against what was expected of it."""
    zone, length = zones(found)[name], timedelta(found.options.days - 1)
    starts = [*(found.origin + timedelta(each.start) for each in zone.periods[:-1]), found.span[0]]
    rows = pd.DataFrame(
        {"Period": words.day(first + length), OBSERVED: each.observed, "Expected": round(each.mean, 1)}
        | dict(zip(("Low", "High"), each.range, strict=True))
        | {"kind": "Operation" if each is zone.result else "Before"}
        for first, each in zip(starts, zone.periods, strict=True)
    )
    kinds = {"Expected range": GRAY, "Before": BLUE} | ({"Operation": RED} if zone.result.verdict else {})
    colors = alt.Scale(domain=list(kinds), range=list(kinds.values()))
    base = alt.Chart(rows, title=name, height=300).encode(
        x=alt.X(
            "Period:N", sort=None, title=f"{found.options.days} days ending", axis=alt.Axis(labelAngle=0)
        ),
        tooltip=["Period:N", f"{OBSERVED}:Q", "Expected:Q", "Low:Q", "High:Q"],
    )
    band = base.mark_bar(fillOpacity=0.3, size=34).encode(
        y="Low:Q", y2="High:Q", color=alt.datum("Expected range")
    )
    dots = base.mark_circle(size=110, opacity=1).encode(
        y=alt.Y(f"{OBSERVED}:Q", title=OBSERVED),
        color=alt.Color(
            "kind:N",
            scale=colors,
            legend=alt.Legend(title=None, orient="top", symbolType="square"),
        ),
    )
    return band + base.mark_tick(color=GRAY, size=34, thickness=2).encode(y="Expected:Q") + dots


def outlines(targets: str, control: str = "", buffer: Zone | None = None) -> list[Features]:
    layers = [Features("Buffer", [buffer.shape], ORANGE, opacity=0.3)] if buffer else []
    named = (("Control area", control, GREEN), ("Targets", targets, RED))
    return layers + [
        Features(title, shapely.get_parts(polygons([text])), color, size=2.5, filled=False)
        for title, text, color in named
        if text
    ]
