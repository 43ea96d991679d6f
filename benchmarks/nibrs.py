"""NIBRS: loading against plain DuckDB, a Texas-sized year, and how steady each clustering method is."""

import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.options import METHODS, NibrsOptions
from analytics.nibrs.run.counting import count_matrix
from analytics.nibrs.run.grouping import cluster
from analytics.nibrs.run.ranking import rank
from analytics.reading.nibrs import read_nibrs
from analytics.reading.nibrs.state_year import LOOKUPS, SEGMENTS
from analytics.store.catalogue import Catalogue
from analytics.store.nibrs import add_nibrs, stored_files
from analytics.store.workspaces import create_workspace
from benchmarks.harness import REAL_DATA, Figure, alone, seconds
from sample_data.generate.nibrs import draw_agencies, draw_tables, zipped

TABLES_READ = {
    *(table for table, _ in SEGMENTS.values()),
    *(table for table, *_ in LOOKUPS.values()),
    *("nibrs_offense_type", "nibrs_cleared_except", "agencies", "cde_agencies", "agency_participation"),
}
SETUPS = {
    "shares": NibrsOptions(),
    "shares with race": NibrsOptions(columns="demographic"),
    "rates": NibrsOptions(basis="rates"),
}


def load(path: Path) -> Matrix:
    """As an upload does: unzip, read, store, and count from what was stored."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = create_workspace(Catalogue(Path(folder)), "Benchmark")
        add_nibrs(workspace, read_nibrs([path]))
        return count_matrix(stored_files(workspace))


def plain_read(tables: list[Path]) -> None:
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        for at, table in enumerate(tables):
            connection.execute(f"CREATE TABLE t{at} AS FROM read_csv(?)", [str(table)])


def against_duckdb(name: str, path: Path) -> Figure:
    """DuckDB gets the tables already unzipped."""
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(path) as archive:
        wanted = [m for m in archive.namelist() if m.endswith(".csv") and Path(m).stem.lower() in TABLES_READ]
        peer = seconds(partial(plain_read, [Path(archive.extract(member, folder)) for member in wanted]))
    ours = seconds(partial(load, path))
    return Figure(
        f"{name}: load and matrix / DuckDB's read",
        ours / peer,
        at_most=3,
        detail=f"{ours:.2f} s, {peer:.2f} s",
    )


def generate(path: Path, agencies: int, incidents: int) -> pd.Series:
    """Writes a synthetic year in which a quarter of incidents are assaults. Returns each agency's planted cluster."""
    rng = np.random.default_rng(1)
    drawn = draw_agencies(agencies, "TX", rng)
    path.write_bytes(zipped(draw_tables(drawn, incidents, 0.25, rng), level=1))
    return drawn.set_index("ORI")["cluster"]


def through_clustering(path: Path) -> tuple[float, pd.Series]:
    matrix, began = load(path), time.perf_counter()
    rank(matrix, NibrsOptions())
    found = {method: cluster(matrix, NibrsOptions(method=method)) for method in METHODS}
    return time.perf_counter() - began, found["merger"].table["cluster"].fillna("none")


def texas() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        whole, tenth = Path(folder, "whole.zip"), Path(folder, "tenth.zip")
        planted = generate(whole, 1_000, 1_500_000)
        generate(tenth, 100, 150_000)
        yield against_duckdb("Texas-sized (synthetic)", whole)
        large, small = seconds(partial(load, whole), 2), seconds(partial(load, tenth))
        yield Figure(
            "Texas-sized: load / a tenth's", large / small, at_most=12, detail=f"{large:.2f} s, {small:.2f} s"
        )
        (taken, found), peak_gb = alone(through_clustering, whole)
    detail = f"ranking and all three methods, with resampling, took {taken:.0f} s"
    yield Figure("Texas-sized: peak memory through clustering", peak_gb, "GB", at_most=4, detail=detail)
    yield Figure(
        "Texas-sized: merger against planted clusters",
        adjusted_rand_score(planted[found.index], found),
        "ARI",
    )


def split_half(name: str, path: Path) -> Iterator[Figure]:
    matrix = load(path)
    for setup, options in SETUPS.items():
        for method, title in METHODS.items():
            found = cluster(matrix, replace(options, method=method))
            holds = found.stability.holds
            detail = f"{len(found.table)} agencies, {len(holds)} clusters, {holds.sum()} reliable"
            yield Figure(f"{name}: split-half, {setup}, {title}", found.steadiness, "κ", detail=detail)


def run() -> Iterator[Figure]:
    real = {
        name: REAL_DATA / "nibrs" / f"{name}.zip" for name in ("AZ-2016", "MN-2018", "LA-2019", "VT-2024")
    }
    for name, path in real.items():
        yield against_duckdb(name, path)
    yield from texas()
    del real["AZ-2016"]  # five agencies are too few to cluster
    for name, path in real.items():
        yield from split_half(name, path)
