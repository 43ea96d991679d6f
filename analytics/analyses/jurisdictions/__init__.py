"""Comparing jurisdictions: files → `count_matrix` → `rank`, `cluster` and `profiles` → findings."""

from analytics.analyses.jurisdictions.counting import count_matrix
from analytics.analyses.jurisdictions.grouping import cluster, profiles
from analytics.analyses.jurisdictions.likeness import clusters, peers
from analytics.analyses.jurisdictions.options import PRESETS, JurisdictionOptions
from analytics.analyses.jurisdictions.patterns import correlations, likelihood
from analytics.analyses.jurisdictions.quality import counts, data_quality
from analytics.analyses.jurisdictions.ranking import rank

__all__ = [
    "PRESETS",
    "JurisdictionOptions",
    "cluster",
    "clusters",
    "correlations",
    "count_matrix",
    "counts",
    "data_quality",
    "likelihood",
    "peers",
    "profiles",
    "rank",
]
