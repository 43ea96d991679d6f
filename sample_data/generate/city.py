"""Build the city layer by layer and write it out."""

from pathlib import Path

import numpy as np

from sample_data.generate import land
from sample_data.generate.addresses import centerlines, lay_addresses
from sample_data.generate.census import take_census
from sample_data.generate.details import describe_cases
from sample_data.generate.districts import draw_districts
from sample_data.generate.factors import place_factors
from sample_data.generate.files import write_csv, write_geojson
from sample_data.generate.incidents import simulate_incidents
from sample_data.generate.network import build_links
from sample_data.generate.offenders import solve_cases
from sample_data.generate.records import file_cases, report_rows
from sample_data.generate.roads import draw_roads

SEED = 2025
INCIDENT_COLUMNS = ["case_number", "occurred_from", "occurred_to", "offense", "address", "beat", "x", "y"]
LON_LAT = {("x", "y"): ("longitude", "latitude")}


def write_city(folder: Path) -> None:
    # A stream per step, so that changing one step leaves the earlier layers as they are.
    streams = iter(np.random.default_rng(SEED).spawn(10))
    roads = draw_roads(next(streams))
    links = build_links(roads, next(streams))
    zones, beats = draw_districts(links)
    addresses = lay_addresses(links, zones, beats, next(streams))
    factors = place_factors(addresses, next(streams))
    cases = file_cases(simulate_incidents(addresses, factors, next(streams)), addresses, next(streams))
    rows = report_rows(cases, next(streams))

    write_geojson(folder / "boundary.geojson", land.boundary_table())
    write_geojson(folder / "beats.geojson", beats)
    write_geojson(folder / "zones.geojson", take_census(zones, addresses, next(streams)))
    write_geojson(folder / "streets.geojson", centerlines(links))
    write_csv(folder / "factors.csv", factors, LON_LAT)
    write_csv(folder / "open_series.csv", rows.loc[rows["open_series"], INCIDENT_COLUMNS], LON_LAT)
    write_csv(
        folder / "solved_cases.csv",
        solve_cases(cases, addresses, next(streams)),
        {("x", "y"): ("crime_lon", "crime_lat"), ("home_x", "home_y"): ("home_lon", "home_lat")},
    )
    details = describe_cases(cases, addresses, beats, next(streams))
    write_csv(folder / "incidents.csv.gz", rows[INCIDENT_COLUMNS].join(details), LON_LAT)
