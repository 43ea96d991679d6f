"""From one or more files, given or stored, to one matrix."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analytics.analysis.context import Context
from analytics.core import words
from analytics.core.arrays import Floats
from analytics.core.cache import cached
from analytics.errors import InputError
from analytics.nibrs.methods.attributes import ALL, ASSAULTS, ATTRIBUTES, OFFENSE, Attribute, slug
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.run.agencies import pooled, roster_of
from analytics.reading.nibrs import FOLDS
from analytics.store import nibrs as store
from analytics.store.items import Item
from analytics.store.nibrs import File, is_plain, stored_files

_TOTALS = 3  # the store numbers them below zero, which indexes them from the end
SYNTHETIC = (
    "These agencies and their crimes are fictional. They are laid on real counties only to show the map."
)


def offense_names(files: Sequence[File]) -> dict[str, str]:
    return dict(
        sorted({code: name for file in files for code, name in file.meta["offenses"].items()}.items())
    )


def assault_codes(files: Sequence[File]) -> tuple[str, ...]:
    if not store.is_plain(files[0]):
        return ASSAULTS
    assault = re.compile(r"^13[ABC]\b|^(?!.*sex).*(assault|intimidation)", re.IGNORECASE)
    return tuple(filter(assault.search, offense_names(files)))


def count_matrix(files: Sequence[File], offenses: Sequence[str] = ()) -> Matrix:
    """The matrix of these offenses (codes or names), by default assaults. An agency's years are added together."""
    roster = roster_of(files)
    agencies, (codes, subject) = pooled(roster), _chosen(files, offenses)
    own = [_attributes(file, codes, offense_names(files)) for file in files]
    attributes = {attribute.key: attribute for listed in own for attribute in listed}
    cube = np.zeros((len(agencies), len(attributes) + _TOTALS, FOLDS))
    for file, listed in zip(files, own, strict=True):
        cube += _cube(
            file, listed, codes, agencies.index, roster["ori"][roster["file"] == file.name], attributes
        )
    totals = cube.sum(axis=2)
    agencies = agencies.assign(
        incidents=totals[:, store.EVERY_INCIDENT].astype(int),
        total=totals[:, store.CHOSEN].astype(int),
        victims=np.nan if store.is_plain(files[0]) else totals[:, store.VICTIMS],
    )
    attributes[ALL] = Attribute(ALL, f"All {subject}", "")
    folds = np.concatenate([cube[:, :-_TOTALS], cube[:, [store.CHOSEN]]], axis=1)
    return Matrix(agencies, attributes, folds, cube[:, store.CHOSEN], subject)


def _chosen(files: Sequence[File], offenses: Sequence[str]) -> tuple[tuple[str, ...], str]:
    """The offenses' codes, where none means all, and what to call their incidents."""
    names, assaults = offense_names(files), assault_codes(files)
    if not offenses:
        # Where offenses are a table's only attributes, they are what there is to compare.
        only_offenses = all(family == OFFENSE for family, _ in files[0].meta.get("columns", [("", "")]))
        return (assaults, "assaults") if assaults and not only_offenses else ((), "incidents")
    spellings = {slug(text): code for code in assaults for text in (code,)}
    spellings |= {slug(text): code for code, name in names.items() for text in (name, code)}
    if unknown := [text for text in offenses if slug(text) not in spellings and slug(text) != "all"]:
        listing = ", ".join(code if code == name else f"{code} ({name})" for code, name in names.items())
        raise InputError(
            f"No incident has the offense '{unknown[0]}'. The offenses are: {listing or 'not given'}."
        )
    if "all" in map(slug, offenses):
        return tuple(names), "incidents"
    codes = tuple(sorted({spellings[slug(text)] for text in offenses}))
    if set(codes) == set(assaults):
        return codes, "assaults"
    return codes, f"incidents of {words.listed([names.get(code, code).lower() for code in codes], 3)}"


def _attributes(file: File, codes: Sequence[str], names: dict[str, str]) -> list[Attribute]:
    """The file's attributes, in the order that the store numbers them."""
    if store.is_plain(file):
        found: dict[str, Attribute] = {}
        for family, label in file.meta["columns"]:
            key = slug(label) or "column"
            while key in found or key == ALL:
                key, label = f"{key}_2", f"{label} (2)"
            found[key] = Attribute(key, label, family)
        return list(found.values())
    labels = {code: f"Offense: {names[code]}" for code in codes if code in names and len(codes) > 1}
    return [
        *ATTRIBUTES,
        *(Attribute(slug(f"offense {c}"), text, OFFENSE, "offense", (c,)) for c, text in labels.items()),
    ]


def _cube(
    file: File,
    own: list[Attribute],
    codes: Sequence[str],
    oris: pd.Index,
    listed: pd.Series,
    attributes: dict[str, Attribute],
) -> Floats:
    """One file's counts, by agency, attribute or total, and fold."""
    meanings = [(at, a.field, a.code_list, code) for at, a in enumerate(own) for code in a.codes]
    counts = store.counts(file, codes, pd.DataFrame(meanings, columns=["attribute", "field", "list", "code"]))
    keys = pd.Index(list(attributes))
    places = np.append(keys.get_indexer([attribute.key for attribute in own]), np.arange(-_TOTALS, 0))
    cube = np.zeros((len(oris), len(keys) + _TOTALS, FOLDS))
    at = oris.get_indexer(counts["ori"]), places[counts["attribute"]], counts["fold"].to_numpy()
    np.add.at(cube, at, counts["count"].to_numpy(float, na_value=np.nan))
    # A value that a table's column never takes has a count of zero, but a column that it lacks has none.
    families, present = {a.family for a in own} - {"Count"}, {a.key for a in own}
    lacking = [
        at
        for at, a in enumerate(attributes.values())
        if a.code_list in file.meta["lacks"] or (a.key not in present and a.family not in families)
    ]
    cube[np.ix_(oris.get_indexer(listed), lacking)] = np.nan
    return cube


def chosen_files(context: Context, names: Sequence[str]) -> tuple[Item, ...]:
    """The named files or, with no names, every zip or else the latest plain table, whichever came last."""
    stored = stored_files(context.workspace)
    if not stored:
        raise InputError("There is no NIBRS data here. Add a state's zip or a CSV on the Jurisdictions page.")
    if gone := set(names) - {file.name for file in stored}:
        raise InputError(f"{words.listed(sorted(gone))} is no longer here. Choose other data.")
    latest = stored[0]
    # Made-up agencies are never mixed in with real ones unasked.
    alike = [f for f in stored if not is_plain(f) and f.meta["synthetic"] == latest.meta["synthetic"]]
    chosen = [file for file in stored if file.name in names] or ([latest] if is_plain(latest) else alike)
    return tuple(sorted(chosen, key=lambda file: file.name))


def stored_matrix(context: Context, options: NibrsOptions) -> Matrix:
    return _matrix(chosen_files(context, options.files), options.offenses)


@cached
def _matrix(files: tuple[Item, ...], offenses: tuple[str, ...]) -> Matrix:
    return count_matrix(files, offenses)


def source_notes(matrix: Matrix, files: Sequence[File]) -> list[str]:
    """What every finding says of its data."""
    return file_notes(files, f"{matrix.subject[0].upper()}{matrix.subject[1:]} in")


def file_notes(files: Sequence[File], lead: str) -> list[str]:
    source = f"{lead} {words.listed([file.name for file in files], 8)}."
    return [source, *([SYNTHETIC] if any(file.meta["synthetic"] for file in files) else [])]
