"""What the results say, in words."""

import numpy as np
import pandas as pd
from scipy import stats

from analytics.core import words
from analytics.nibrs.methods.attributes import ALL
from analytics.nibrs.methods.correlation import SAME_RANKING
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.results import (
    FEWEST_EVENTS,
    FEWEST_TO_RANK,
    FEWEST_WITH_EVENTS,
    Profiles,
    Ranking,
)


def quoted(matrix: Matrix, key: str) -> str:
    return f"“{matrix.attributes[key].label}”"


def declined(matrix: Matrix, ranking: Ranking) -> str:
    target, table = quoted(matrix, ranking.target), ranking.table
    if ranking.declined == "jurisdictions":
        return f"Too few jurisdictions to rank: {len(table)} can be given a rate, and {FEWEST_TO_RANK} are needed."
    if ranking.declined == "constant":
        return f"{target} has the same rate everywhere, so there is nothing to rank or correlate."
    events, places = words.counted(int(table["events"].sum()), "event"), int((table["events"] > 0).sum())
    found = (
        f"{events} in {words.counted(places, 'jurisdiction')}" if table["events"].notna().all() else "fewer"
    )
    return (
        f"Too few events to rank on {target}: it takes {FEWEST_EVENTS} events in {FEWEST_WITH_EVENTS} jurisdictions, "
        f"and this data has {found}. Add more years or states, or choose another target."
    )


def named(names: pd.Series, mine: str | None, most: int = 4) -> str:
    """Names by ORI, in their order. My agency's is never among those "more"."""
    order = list(names[names.index != mine])
    if mine in names.index:
        order.insert(min(names.index.get_loc(mine), most - 2 + (len(names) <= most)), names[mine])
    return words.listed(order, most)


def ranked(matrix: Matrix, ranking: Ranking, mine: str | None = None) -> str:
    table, test = ranking.table, ranking.test
    if test is None:
        return declined(matrix, ranking)
    high = table[table["above"]].sort_values("rate", ascending=False)
    # Beside a population, "clearly above average" narrows a withheld count down.
    above = high["name"][high["events"].notna()]
    if len(above) < len(high):
        above[""] = "one or more places with too few events to name"
    rate = f"The rate of {matrix.counted(ranking.target)} is clearly above average in "
    rate += f"{named(above, mine)}." if len(above) else f"none of the {len(table)} jurisdictions."
    if mine in table.index and pd.notna((own := table.loc[mine])["events"]):
        among = (
            f", out of {own['total']:,.0f} {matrix.subject}"
            if ranking.target != ALL and own["total"] > 0
            else ""
        )
        rate += f" {own['name']} has {own['events']:,.0f}{among}."
    if ranking.target == ALL:
        return rate
    first = f"The likelihood index puts {table['name'].iloc[0]} first"
    if test.tells_more:
        return f"{rate} {first}, and tells more than the overall rate of {matrix.subject} does."
    if test.with_overall_rate >= SAME_RANKING:
        return f"{rate} {first}, but tells little more than the overall rate of {matrix.subject} does."
    return f"{rate} {first}, but tells no more than the overall rate does: chance could give this ranking."


def index_notes(matrix: Matrix, ranking: Ranking) -> list[str]:
    notes = [
        f"{len(ranking.table)} of {len(matrix.agencies)} jurisdictions have rates: those with at least "
        f"{ranking.min_population:,} residents and reports of their own on the target. Rates are per "
        "100,000 residents a year; a shrunk rate is drawn toward the average where there is little evidence."
        " These are counts of incidents, and so are lower than the FBI's counts of victims or offenses."
    ]
    if (test := ranking.test) and ranking.target != ALL:
        notes.append(
            f"The index runs from −1 to 1, by how well {len(ranking.correlations)} attributes fit the pattern that "
            f"goes with the target; it is no probability. Its ranking agrees {test.with_overall_rate:.2f} with the "
            f"overall rate's, and {test.with_placebo:.2f} with that of a made-up target (p = {test.p_value:.2f})."
        )
    return notes


def left_out(matrix: Matrix, result: Ranking | Profiles) -> list[str]:
    reasons = {"not known for every jurisdiction": result.lacking, "the same everywhere": result.constant}
    return [
        f"Left out as {why}: {words.listed(matrix.labels(keys), 6)}." for why, keys in reasons.items() if keys
    ]


def chance_level(jurisdictions: int) -> float:
    """The size of r that chance exceeds one time in twenty."""
    t = stats.t.ppf(0.975, jurisdictions - 2)
    return float(t / np.sqrt(t**2 + jurisdictions - 2))


def correlated(matrix: Matrix, ranking: Ranking, character: pd.Series) -> str:
    """`character` is by attribute label, without the target."""
    table, target = ranking.table, quoted(matrix, ranking.target)
    strong = character[character > chance_level(len(table))].nlargest(3)
    if strong.empty:
        return f"Across {len(table)} jurisdictions, no attribute rises with {target} more than chance would give."
    named = words.listed([f"“{label}” ({r:.2f})" for label, r in strong.items()])
    sentence = f"Where {target} is common, so {'is' if len(strong) == 1 else 'are'} {named}."
    if not np.isnan(ranking.with_overall):
        sentence += (
            f" For comparison, its correlation with all {matrix.subject} is {ranking.with_overall:.2f}."
        )
    return sentence


def compared(matrix: Matrix, profiles: Profiles) -> str:
    what = f"the shares of their {matrix.subject}" if profiles.basis == "shares" else "their rates"
    weighted = f", weighted toward {quoted(matrix, profiles.weighted_by)}" if profiles.weighted_by else ""
    return (
        f"{len(profiles.agencies)} of {len(matrix.agencies)} jurisdictions are compared on {what} in "
        f"{profiles.counts.shape[1]} attributes{weighted}. Likeness can come from how records are kept."
    )


def closest(name: str, peers: pd.DataFrame) -> str:
    """`peers` is the table as shown."""
    if peers.empty:
        return f"No other jurisdiction is like {name}."
    best = peers.iloc[0]
    why = [
        f"{amount} of {words.listed([f'“{label}”' for label in best[f'Both have {amount}'].split('; ')])}"
        for amount in ("more", "less")
        if best[f"Both have {amount}"]
    ]
    sentence = f"Most like {name}: {words.listed(list(peers['Jurisdiction'][:3]))}."
    return sentence + (
        f" Like {best['Jurisdiction']}, it has {', and '.join(why)} than is typical." if why else ""
    )
