"""The columns that an analyst questions: where it was, with what, how, and for how much."""

import numpy as np
import pandas as pd
import shapely

from sample_data.generate.incidents import END
from sample_data.generate.sampling import coordinates, distance_m

# By offense: the odds of each premise, weapon and method, and the usual loss. "Indoors" is a home or a business.
_ASSAULT = {"Indoors": 6, "Street": 3, "Parking lot": 1}
_VEHICLE = {"Street": 5, "Parking lot": 3, "Driveway": 2}
_DETAILS: dict[str, tuple[dict[str, int], dict[str, int], list[str], float]] = {
    "Burglary": (
        {"Indoors": 8, "Garage": 2},
        {},
        ["Forced rear door", "Broke window", "Unlocked door"],
        1200,
    ),
    "Theft from vehicle": (_VEHICLE, {}, ["Broke window", "Unlocked car", "Catalytic converter cut"], 350),
    "Motor vehicle theft": (_VEHICLE, {}, ["Keys left inside", "Ignition punched", "Towed away"], 9000),
    "Robbery": (
        {"Street": 6, "Indoors": 3, "Parking lot": 1},
        {"Handgun": 4, "Knife": 2, "Hands or feet": 4},
        ["Demanded wallet", "Took phone", "Approached from behind"],
        200,
    ),
    "Aggravated assault": (
        _ASSAULT,
        {"Handgun": 3, "Knife": 3, "Blunt object": 4},
        ["Argument", "Unprovoked"],
        0,
    ),
    "Simple assault": (_ASSAULT, {"Hands or feet": 1}, ["Argument", "Unprovoked"], 0),
    "Shoplifting": ({"Indoors": 1}, {}, ["Hid goods in bag", "Walked out with cart"], 60),
    "Vandalism": (
        {"Indoors": 4, "Street": 4, "Parking lot": 2},
        {},
        ["Graffiti", "Broke window", "Cut tires"],
        300,
    ),
    "Drug violation": (_ASSAULT, {}, ["Traffic stop", "Seen by patrol"], 0),
}
_TRADES = ["Market", "Liquor", "Diner", "Pharmacy", "Hardware", "Fuel"]
STORE = "Quick Stop"
STORE_REACH_M = 250


def describe_cases(
    cases: pd.DataFrame, addresses: pd.DataFrame, beats: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """One row per case."""
    lots = addresses.loc[cases["lot"]].set_axis(cases.index)
    names = addresses["address"].str.split().str[1] + " " + rng.choice(_TRADES, len(addresses))
    details = pd.DataFrame({"district": cases["beat"].map(_districts(beats))})
    for offense, (premises, weapons, methods, loss) in _DETAILS.items():
        these = cases.index[cases["offense"] == offense]
        for column, odds in (
            ("premise", premises),
            ("weapon", weapons),
            ("method", dict.fromkeys(methods, 1)),
        ):
            if odds:
                details.loc[these, column] = rng.choice(
                    list(odds), len(these), p=np.divide([*odds.values()], sum(odds.values()))
                )
        details.loc[these, "loss"] = (
            np.ceil(loss * rng.lognormal(0, 0.9, len(these)) / 10) * 10 if loss else np.nan
        )
    details["method"] = cases["habit"].fillna(details["method"])
    indoors = details["premise"] == "Indoors"
    details.loc[indoors, "premise"] = np.where(lots["shop"][indoors], "Business", "Residence")
    store, robberies = _knife_robberies(cases, addresses)
    names[store] = STORE
    details.loc[robberies, ["premise", "weapon"]] = "Street", "Knife"
    details["business"] = names[cases["lot"]].set_axis(cases.index).where(lots["shop"])
    return details.astype({"loss": "Int64"})[["district", "premise", "business", "weapon", "method", "loss"]]


def _districts(beats: pd.DataFrame) -> pd.Series:
    """Four, of five beats each, numbered from the west."""
    turn = pd.Series(shapely.get_x(shapely.centroid(beats["geometry"].to_numpy())), beats["beat"]).rank(
        method="first"
    )
    return ((turn - 1) // 5 + 1).astype(int)


def _knife_robberies(cases: pd.DataFrame, addresses: pd.DataFrame) -> tuple[int, pd.Index]:
    """The shop that the most of the last 60 days' robberies on weekend nights lie around, and those robberies."""
    start = cases["occurred_from"]
    nights = (
        (start.dt.day_of_week >= 5) & ~start.dt.hour.between(6, 21) & (start > END - pd.Timedelta(days=60))
    )
    robberies = cases[nights & (cases["offense"] == "Robbery")].dropna(subset="x")
    shops = addresses[addresses["shop"] & addresses.index.isin(cases["lot"])]
    near = np.array([distance_m(coordinates(robberies), xy) <= STORE_REACH_M for xy in coordinates(shops)])
    best = int(near.sum(axis=1).argmax())
    return int(shops.index[best]), robberies.index[near[best]]
