"""What sets each offense apart: when and where it happens, and how well its time is known."""

from dataclasses import dataclass

from sample_data.generate.factors import BARS, BUS_STOPS, CONVENIENCE_STORES, VACANT_BUILDINGS


@dataclass(frozen=True)
class Effect:
    """Addresses within `distance_m` of a factor's places have `relative_risk` times the risk."""

    factor: str
    distance_m: float
    relative_risk: float


@dataclass(frozen=True)
class Offense:
    name: str
    count: int  # Over the three years, before near repeats.
    peak_hours: tuple[float, ...]
    weekend: float  # The rate from Friday evening to Sunday evening, relative to the rest of the week.
    busiest_day: int  # Of the year.
    seasonal_swing: float
    yearly_change: float
    home_weight: float  # The risk of a house and of a shop.
    shop_weight: float
    poverty_power: float
    address_spread: float  # Sigma of each address's own lognormal risk: the cause of repeat addresses.
    clearance: float  # How readily it is solved, relative to the others.
    effects: tuple[Effect, ...] = ()
    near_repeats: float = 0  # Later incidents that each incident sets off nearby.
    window_hours: float = 0  # The median time between "last seen" and "discovered".
    second_offense: str | None = None


BURGLARY = "Burglary"
THEFT_FROM_VEHICLE = "Theft from vehicle"

OFFENSES = [
    Offense(
        BURGLARY,
        4000,
        peak_hours=(11, 14, 2),
        weekend=0.8,
        busiest_day=230,
        seasonal_swing=0.15,
        yearly_change=-0.06,
        home_weight=1,
        shop_weight=2,
        poverty_power=0.5,
        address_spread=0.8,
        clearance=1.3,
        effects=(Effect(VACANT_BUILDINGS, 200, 3),),
        near_repeats=0.3,
        window_hours=7,
        second_offense="Vandalism",
    ),
    Offense(
        THEFT_FROM_VEHICLE,
        5600,
        peak_hours=(1, 22, 18),
        weekend=1.15,
        busiest_day=200,
        seasonal_swing=0.2,
        yearly_change=0,
        home_weight=1,
        shop_weight=8,
        poverty_power=0.2,
        address_spread=1.1,
        clearance=0.6,
        near_repeats=0.3,
        window_hours=6,
        second_offense="Vandalism",
    ),
    Offense(
        "Motor vehicle theft",
        2100,
        peak_hours=(23, 3),
        weekend=1.1,
        busiest_day=15,
        seasonal_swing=0.15,
        yearly_change=0.1,
        home_weight=1,
        shop_weight=4,
        poverty_power=0.7,
        address_spread=0.9,
        clearance=1,
        near_repeats=0.25,
        window_hours=9,
    ),
    Offense(
        "Robbery",
        1600,
        peak_hours=(20, 23),
        weekend=1.3,
        busiest_day=290,
        seasonal_swing=0.15,
        yearly_change=-0.03,
        home_weight=1,
        shop_weight=6,
        poverty_power=0.7,
        address_spread=0.9,
        clearance=2.5,
        effects=(Effect(BUS_STOPS, 100, 4), Effect(CONVENIENCE_STORES, 150, 3)),
        second_offense="Aggravated assault",
    ),
    Offense(
        "Aggravated assault",
        2200,
        peak_hours=(21, 0.5),
        weekend=1.8,
        busiest_day=195,
        seasonal_swing=0.3,
        yearly_change=0,
        home_weight=1,
        shop_weight=2,
        poverty_power=1,
        address_spread=1,
        clearance=1.5,
        effects=(Effect(BARS, 150, 5),),
        second_offense="Drug violation",
    ),
    Offense(
        "Simple assault",
        6200,
        peak_hours=(16, 20, 23.5),
        weekend=1.5,
        busiest_day=185,
        seasonal_swing=0.2,
        yearly_change=0.02,
        home_weight=1,
        shop_weight=2,
        poverty_power=0.8,
        address_spread=1.2,
        clearance=0.8,
        effects=(Effect(BARS, 150, 3),),
        second_offense="Vandalism",
    ),
    Offense(
        "Shoplifting",
        4700,
        peak_hours=(13, 17),
        weekend=1.15,
        busiest_day=345,
        seasonal_swing=0.18,
        yearly_change=0.08,
        home_weight=0,
        shop_weight=1,
        poverty_power=0,
        address_spread=1.8,
        clearance=1,
        second_offense="Drug violation",
    ),
    Offense(
        "Vandalism",
        5000,
        peak_hours=(22, 1, 17),
        weekend=1.45,
        busiest_day=170,
        seasonal_swing=0.25,
        yearly_change=-0.02,
        home_weight=1,
        shop_weight=4,
        poverty_power=0.4,
        address_spread=1,
        clearance=0.5,
        window_hours=5,
    ),
    Offense(
        "Drug violation",
        3200,
        peak_hours=(15, 21),
        weekend=0.85,
        busiest_day=130,
        seasonal_swing=0.08,
        yearly_change=-0.08,
        home_weight=1,
        shop_weight=4,
        poverty_power=1.3,
        address_spread=1.4,
        clearance=1,
        effects=(Effect(VACANT_BUILDINGS, 100, 4),),
    ),
]
