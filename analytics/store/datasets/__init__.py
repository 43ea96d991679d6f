"""Datasets of incidents, and the weekly routine that adds exports to them. docs/data.md has the rules.

answers → a Reading → matching → the archive of every export's records → deriving → rules → the table that analyses
query. `comparison` says what an import changes.
"""

from analytics.store.datasets.answers import read_for, zone_in_doubt
from analytics.store.datasets.comparison import Comparison, compare
from analytics.store.datasets.dataset import Changes, Dataset, Import, all_datasets, find_dataset
from analytics.store.datasets.importing import add_export, import_export, set_complete, take_back
from analytics.store.datasets.joining import Terms
from analytics.store.datasets.renaming import rename_dataset
from analytics.store.datasets.rules import (
    RULING_LAYERS,
    count_unfounded,
    place_by_hand,
    refresh,
    set_excluded,
    set_groups,
)
