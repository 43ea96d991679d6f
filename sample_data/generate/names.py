"""Street names."""

import itertools

import numpy as np

_STEMS = """
Acorn Anvil Apple Arbor Ash Aspen Aster Badger Barley Basalt Beacon Beech Birch Bison Bluff Bramble Briar
Brook Canal Canyon Catalpa Cedar Chapel Cherry Chestnut Clover Cobalt Cooper Copper Cricket Cypress Dogwood
Dove Eagle Egret Elm Ember Falcon Fern Finch Flint Forge Fox Garnet Glacier Granite Grove Harvest Hawthorn
Hazel Heather Heron Hickory Holly Indigo Iris Ivy Jasper Juniper Kestrel Lantern Larch Lark Laurel Lilac
Linden Locust Magnolia Mallard Maple Marble Meadow Mulberry Myrtle Oak Olive Opal Oriole Osprey Otter Pebble
Pecan Pine Plover Plum Poplar Quail Raven Redbud Robin Rowan Saddle Sage Slate Sorrel Sparrow Spruce Sumac
Sycamore Tamarack Tanner Teal Thistle Timber Tulip Violet Walnut Wheat Willow Wren Yarrow
"""
_KINDS = ["St", "Ave", "Dr", "Ln", "Way", "Pl"]


def street_names(rng: np.random.Generator) -> list[str]:
    """Distinct names in a random order."""
    names = [f"{stem} {kind}" for stem, kind in itertools.product(_STEMS.split(), _KINDS)]
    return [names[i] for i in rng.permutation(len(names))]
