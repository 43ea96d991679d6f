"""Which jurisdictions are alike."""

from collections.abc import Iterable

import numpy as np

from analytics.core import words
from analytics.core.arrays import Floats
from analytics.core.cache import cached
from analytics.errors import InputError
from analytics.nibrs.methods import clustering
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.profiles import rate_profiles, share_profiles, similarities, typical_shares
from analytics.nibrs.methods.results import FEWEST_TO_CLUSTER, MOST_TO_CLUSTER, PER, Clusters, Profiles
from analytics.nibrs.options import AUTO, METHODS, NibrsOptions
from analytics.nibrs.run.agencies import find_agency
from analytics.nibrs.run.ranking import choose_target, rank, usable_columns, with_rates

FEWEST_COLUMNS = 3  # two profiles of two numbers always correlate at 1 or −1


def profiles(matrix: Matrix, options: NibrsOptions) -> Profiles:
    shaping = {
        name: getattr(options, name)
        for name in ("columns", "min_population", "min_incidents", "basis", "weighted")
    }
    target = choose_target(matrix, options) if options.weighted else None
    return _profiles(matrix, NibrsOptions(target=target, **shaping))


@cached
def _profiles(matrix: Matrix, options: NibrsOptions) -> Profiles:
    if len(matrix.agencies) < FEWEST_TO_CLUSTER:
        raise InputError(
            f"Too few jurisdictions to cluster or compare: this data has {len(matrix.agencies)}, and "
            f"{FEWEST_TO_CLUSTER} are needed. Add another state."
        )
    on_shares = options.basis == "shares"
    if on_shares:
        agencies = matrix.agencies[matrix.agencies["total"] >= options.min_incidents]
        bases, who = agencies["total"], f"at least {options.min_incidents:,} {matrix.subject}"
    else:
        agencies = with_rates(matrix, options)
        bases, who = agencies["person_years"] / PER, f"a population of at least {options.min_population:,}"
    if len(agencies) < FEWEST_TO_CLUSTER:
        raise InputError(
            f"Too few jurisdictions to cluster or compare: {words.counted(len(agencies), 'has', 'have')} {who}, and "
            f"{FEWEST_TO_CLUSTER} are needed. Add another state or year, or lower that limit."
        )
    counts = matrix.counts.loc[agencies.index]
    columns = usable_columns(matrix, counts.div(bases, axis=0), options.columns)
    if len(columns.used) < FEWEST_COLUMNS:
        constant = f" The same everywhere: {words.listed(matrix.labels(columns.constant))}." * bool(
            columns.constant
        )
        raise InputError(
            f"Comparing jurisdictions takes {FEWEST_COLUMNS} attributes that are known for all and differ between "
            f"them, and this data has {len(columns.used)}.{constant} Add columns, or choose other offenses."
        )
    weights, weighted_by = np.ones(len(columns.used)), None
    if options.weighted and (ranking := rank(matrix, options)).test:
        weighted_by = ranking.target
        weights = ranking.correlations[weighted_by].reindex(columns.used, fill_value=0).to_numpy()
    folds, fold_totals = matrix.parts(agencies.index, columns.used)

    def profile(chosen: np.ndarray) -> Floats:
        part, totals = folds[:, :, chosen].sum(axis=2), fold_totals[:, chosen].sum(axis=1)
        values = share_profiles(part, totals) if on_shares else rate_profiles(part, bases.to_numpy())
        return np.asarray(values * abs(weights))

    counts, sizes = counts[columns.used], bases.to_numpy(float)
    typical = (
        typical_shares(counts.to_numpy(), sizes) if on_shares else counts.div(bases, axis=0).mean().to_numpy()
    )
    splits = clustering.halves(folds.shape[2], np.random.default_rng(0))
    return Profiles(
        options.basis,
        agencies,
        counts,
        sizes,
        typical,
        profile(np.ones(folds.shape[2], dtype=bool)),
        [(profile(half), profile(~half)) for half in splits],
        weighted_by,
        columns.lacking,
        columns.constant,
    )


def cluster(matrix: Matrix, options: NibrsOptions) -> Clusters:
    """By the chosen method or, by default, the steadiest. One with a reliable cluster beats any without."""
    tried = by_method(matrix, options, METHODS if options.method == AUTO else [options.method])
    usable = [each for each in tried if each.method != "merger" or not options.clusters]
    return max(
        usable,
        key=lambda each: (each.stability.reliable, each.partition.count > 0, round(each.steadiness, 2)),
    )


def by_method(matrix: Matrix, options: NibrsOptions, methods: Iterable[str] = METHODS) -> list[Clusters]:
    compared = profiles(matrix, options)
    count = len(compared.agencies)
    if count > MOST_TO_CLUSTER:
        raise InputError(
            f"Clustering takes up to {MOST_TO_CLUSTER:,} jurisdictions, and there are {count:,}. Choose fewer "
            "states, or raise the smallest population or number of incidents."
        )
    wanted = options.clusters
    if wanted and wanted > count // 2:
        raise InputError(
            f"{count} jurisdictions cannot form {wanted} clusters. Ask for at most {count // 2}."
        )
    return [_cluster(compared, method, None if method == "merger" else wanted) for method in methods]


@cached
def _cluster(compared: Profiles, method: str, count: int | None) -> Clusters:
    found = clustering.partition(compared.values, method, count)
    rng = np.random.default_rng(0)
    steadiness = clustering.stability(found, compared.values, compared.halves, method, count, rng)
    return Clusters(compared, method, found, steadiness, found.nested(similarities(compared.values)))


def chosen_agency(matrix: Matrix, compared: Profiles, wanted: str | None) -> str:
    """The ORI of the agency with this ORI or name, by default the busiest."""
    if wanted is None:
        return str(compared.agencies["total"].idxmax())
    if (ori := find_agency(matrix.agencies, wanted)) not in compared.agencies.index:
        lacks = "incidents" if compared.basis == "shares" else "residents on record"
        raise InputError(
            f"{matrix.agencies['name'][ori]} has too few {lacks} to be compared on {compared.basis}. "
            "Lower that limit, or add another year."
        )
    return ori
