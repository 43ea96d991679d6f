"""An agency against its peers: sentences, tables, charts and the workbook."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from analytics.core import words
from analytics.nibrs.methods.offenses import PER_VEHICLE, TOTALS
from analytics.nibrs.methods.peers import WIDEST_RATIO, sizes
from analytics.nibrs.methods.results import FEWEST_EVENTS
from analytics.nibrs.run.standing import Standing
from analytics.nibrs.views.charts import rows_axis
from analytics.render.colors import BLUE, GRAY
from analytics.render.workbook import workbook_bytes
from analytics.store.nibrs import File, is_plain

RATE, CLEARED = "Rate per 100,000", "Cleared (%)"
CHARTED_OFFENSES = 12
NOTES = (
    "Rates are per 100,000 residents a year, scaled to the months reported. The peers' figure is their median, and "
    "rank 1 is the highest."
)
FBI_NOTES = (
    "As the FBI does, crimes against persons are counted by victim, vehicle thefts by vehicle, and the rest by "
    "offense. An arrest or an exceptional clearance clears all of an incident's offenses."
)


def sentence(found: Standing) -> str:
    latest = (own := found.own)[own["year"] == own["year"].max()]
    if latest.empty or pd.isna((first := latest.iloc[0])["count"]):
        return f"{found.agencies['name'].iloc[0]} has too few offenses here to show."
    # A handful against a peer's two is no finding.
    telling = latest[(latest["count"] >= FEWEST_EVENTS) & (latest["rate"] >= 1.25 * latest["peers_rate"])]
    telling = telling[~telling["code"].isin([*TOTALS, first["code"]])]
    above = [
        f"{row.offense} ({words.amount(row.rate)} against {words.amount(row.peers_rate)})"
        for row in telling.assign(gap=telling["rate"] - telling["peers_rate"]).nlargest(3, "gap").itertuples()
    ]
    furthest = f" Its rates are furthest above the peers' in {words.listed(above)}." * bool(above)
    return offense_sentence(found, first["code"]) + furthest


def offense_sentence(found: Standing, code: str) -> str:
    *earlier, row = (own := found.own)[own["code"] == code].to_dict("records")
    name, when = found.agencies["name"].iloc[0], f" in {row['year']}" * bool(row["year"])
    if pd.isna(row["count"]):
        return f"{row['offense']}{when}: the count of {name} is withheld or not known."
    said = f"{row['offense']}{when}: {name} had {words.counted(int(row['count']), row['unit'][:-1])}"
    if pd.notna(row["rate"]):
        said += f", or {words.amount(row['rate'])} per 100,000 residents a year"
        if earlier and pd.notna(earlier[-1]["rate"]):
            said += f" ({words.amount(earlier[-1]['rate'])} in {earlier[-1]['year']})"
    if pd.notna(row["rate"] + row["peers_rate"]):
        said += f", against {words.amount(row['peers_rate'])} for its typical peer"
        said += f". That ranks {rank} from the highest" if (rank := _rank(row, "rate")) else ""
    if pd.notna(row["clearance"]):
        said += f". It cleared {row['clearance']:.0f}%"
        said += (
            f", against the peers' {row['peers_clearance']:.0f}%" if pd.notna(row["peers_clearance"]) else ""
        )
    return f"{said}."


def _rank(row: Any, measure: str) -> str:
    rank, among = row[f"{measure}_rank"], row[f"{measure}_of"]
    return f"{rank:.0f} of {among:.0f}" if pd.notna(rank) and among > 1 and row["count"] else ""


def who(found: Standing) -> str:
    own, others = found.agencies.iloc[0], found.agencies[1:]
    if others.empty:
        return f"No other agency here can be a peer of {own['name']}. Add another state."
    kinds = others["kind"].dropna().unique()
    kind = f" of the type “{kinds[0]}”" if len(kinds) == 1 else ""
    size = "population" if pd.notna(own["person_years"]) else "incidents a month"
    how = f"the closest in {size}" if set(others.index) == set(found.usual) else "chosen by hand"
    people = others["population"].dropna()
    span = f", with {people.min():,.0f} to {people.max():,.0f} residents" if len(people) > 1 else ""
    mine = f" to its {own['population']:,.0f}" if span and pd.notna(own["population"]) else ""
    return f"Its peers are {how}{kind}{span}{mine}: {words.listed(list(others['name']), 20)}."


def warnings(found: Standing, files: Sequence[File]) -> list[str]:
    own, said = found.agencies.iloc[0], []
    if pd.isna(own["person_years"]):
        said.append(f"{own['name']} has no population of its own here, so it has counts and no rates.")
    elif (abs(np.log(sizes(found.agencies, found.ori) / own["population"])) > np.log(WIDEST_RATIO)).any():
        said.append(
            f"Some peers are over {WIDEST_RATIO} times larger or smaller than {own['name']}. "
            "For closer ones, allow peers of any type, or add a neighboring state."
        )
    years = found.own.drop_duplicates("year")
    said += [
        f"{own['name']} reported {row.months:g} months{f' of {row.year}' * bool(row.year)}, so its counts fall "
        f"short of a year's.{' Its rates allow for that.' if pd.notna(row.person_years) else ''}"
        for row in years[years["months"] < 12].itertuples()
    ]
    for file in (file for file in files if not is_plain(file)):
        lacks = ["arrests, so no clearances"] * ("cleared" not in file.files)
        if "vehicles" not in file.files and PER_VEHICLE in file.meta["offenses"]:
            lacks.append("counts of vehicles, so each theft counts once")
        said += [
            f"{file.name} has no {', and no '.join(lacks)}. Delete it, and add the FBI's whole zip."
        ] * bool(lacks)
    return said


def notes(found: Standing) -> list[str]:
    return [who(found), *[FBI_NOTES] * bool((found.figures["unit"] != "incidents").any()), NOTES]


def _table(rows: pd.DataFrame, lead: dict[str, Any]) -> pd.DataFrame:
    """Without the columns that the data leaves empty."""
    records = rows.to_dict("records")
    columns = lead | {
        "Year": rows["year"].where(np.full(len(rows), rows["year"].nunique() > 1)),
        "Count": rows["count"].astype("Int64"),
        "Unit": rows["unit"],
        RATE: rows["rate"].round(1),
        "Peers' rate": rows.get("peers_rate", np.nan * rows["rate"]).round(1),
        "Rank by rate": [_rank(row, "rate") or None for row in records],
        CLEARED: rows["clearance"].round(1),
        "Peers cleared (%)": rows.get("peers_clearance", np.nan * rows["rate"]).round(1),
        "Rank by clearance": [_rank(row, "clearance") or None for row in records],
    }
    return pd.DataFrame(columns).dropna(axis=1, how="all").reset_index(drop=True)


def offense_table(found: Standing) -> pd.DataFrame:
    own = found.own
    return _table(own, {"Offense": own["offense"]})


def agency_table(found: Standing, code: str | None = None) -> pd.DataFrame:
    """Of one offense, or of all. The latest year and the highest rate come first."""
    rows = found.figures if code is None else found.figures[found.figures["code"] == code]
    rows = rows.sort_values(["order", "year", "rate", "count"], ascending=[True, False, False, False])
    about = found.agencies.loc[rows["ori"]].set_axis(rows.index)
    lead = {"Offense": rows["offense"]} if code is None else {}
    table = _table(rows, lead | {"Agency": about["name"]})
    more = {
        "Type": about["kind"],
        "Population": rows["population"].round().astype("Int64"),
        "Months reported": rows["months"],
    }
    return table.join(pd.DataFrame(more).reset_index(drop=True).dropna(axis=1, how="all"))


def workbook(found: Standing, files: Sequence[File]) -> bytes:
    about = {
        "Agency": f"{found.agencies['name'].iloc[0]} ({found.ori})",
        "Data": ", ".join(file.name for file in files),
        "Peers": who(found),
        "Method": " ".join(notes(found)[1:]),
        "Cautions": " ".join(warnings(found, files)) or "None",
    }
    return workbook_bytes(
        {"Against its peers": offense_table(found), "Agency by agency": agency_table(found)}, about
    )


def _points(found: Standing, rows: pd.DataFrame) -> tuple[pd.DataFrame, str, alt.Color]:
    """Rates or, for an agency without them, counts."""
    name, rated = found.agencies["name"].iloc[0], pd.notna(found.agencies["person_years"].iloc[0])
    points = pd.DataFrame(
        {
            "Agency": found.agencies["name"][rows["ori"]].to_numpy(),
            "Offense": rows["offense"].to_numpy(),
            "Year": rows["year"].to_numpy(),
            "Who": np.where(rows["ori"] == found.ori, name, "Its peers"),
            "value": rows["rate" if rated else "count"].round(1).to_numpy(),
        }
    )
    scale = alt.Scale(domain=[name, "Its peers"], range=[BLUE, GRAY])
    color = alt.Color("Who:N", scale=scale, title=None, legend=alt.Legend(orient="top", labelLimit=300))
    # The agency's own marks are drawn last, on top.
    drawn = points.dropna().sort_values("Who", key=lambda who: who == name, kind="stable")
    return drawn, "Per 100,000 residents a year" if rated else "Count", color


def offenses_chart(found: Standing) -> Any:
    """A dot for each agency, on a row for each of its commonest offenses."""
    rows = found.figures[
        (found.figures["year"] == found.own["year"].max()) & ~found.figures["code"].isin(list(TOTALS))
    ]
    commonest = rows[rows["ori"] == found.ori].nlargest(CHARTED_OFFENSES, "count")
    points, title, color = _points(found, rows[rows["code"].isin(commonest["code"])])
    return (
        alt.Chart(
            points,
            title=f"Its commonest offenses, {found.own['year'].max()}".strip(", "),
            height=alt.Step(26),
        )
        .mark_circle(opacity=0.85)
        .encode(
            alt.X("value:Q", title=title),
            rows_axis("Offense", commonest["offense"], grid=True),
            color,
            size=alt.condition("datum.Who == 'Its peers'", alt.value(50), alt.value(170)),
            tooltip=["Agency:N", "Offense:N", alt.Tooltip("value:Q", title=title, format=",")],
        )
    )


def agency_charts(found: Standing, code: str) -> list[Any]:
    """The latest year's bars and, with several years, a line for each agency."""
    points, title, color = _points(found, found.figures[found.figures["code"] == code])
    if points.empty:
        return []
    tips = ["Agency:N", "Year:N", alt.Tooltip("value:Q", title=title, format=",")]
    latest = points[points["Year"] == points["Year"].max()].sort_values("value", ascending=False)
    bars = alt.Chart(
        latest, title=f"{points['Offense'].iloc[0]}, {points['Year'].max()}".strip(", "), height=alt.Step(24)
    )
    charts = [
        bars.mark_bar().encode(
            alt.X("value:Q", title=title), rows_axis("Agency", latest["Agency"]), color, tooltip=tips
        )
    ]
    if points["Year"].nunique() > 1:
        years = alt.X("Year:O", sort=sorted(points["Year"].unique()), title=None, axis=alt.Axis(labelAngle=0))
        lines = alt.Chart(points, title="Year by year", height=400).mark_line(point=True)
        charts.append(
            lines.encode(years, alt.Y("value:Q", title=title), color, detail="Agency:N", tooltip=tips)
        )
    return charts
