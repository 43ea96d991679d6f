"""The list of addresses of interest, which is a draft on the visitor's desk."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.profile import search
from analytics.analyses.profile.stored import ProfileOptions
from analytics.errors import InputError
from analytics.reading.addresses import read_addresses
from analytics.ui import actions, desk, downloads, pending, show, uploads
from analytics.ui.actions import Done
from analytics.ui.pending import Pending
from analytics.ui.profile.picking import reading_options
from analytics.ui.text import plain
from analytics.views.exports import table_download

_DRAFT = "addresses"
_TEMPLATE = {
    "name": ["First address", "Second address"],
    "longitude": [-101.5304, -101.4803],
    "latitude": [42.3919, 42.4043],
}


def addresses(context: Context, options: ProfileOptions) -> None:
    help = "The list is kept for your next visit, until you remove it or upload another."
    if file := uploads.box("Addresses of interest, with coordinates", key=_DRAFT, help=help):
        _keep_read(file)
    if not (kept := desk.mine().draft(_DRAFT)):
        downloads.button(table_download("Addresses template", "addresses_template", pd.DataFrame(_TEMPLATE)))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(" ".join([f"The list is from {kept['file']}.", *kept["notes"]])), width="content")
        actions.button("Remove the list", partial(_remove, kept), key="remove addresses", type="tertiary")
    listed = tuple(search.Address(*row) for row in kept["rows"])
    show.finding(search.ranked_addresses, context, search.AddressOptions(options, listed))


def _keep_read(file: Pending) -> None:
    asked = reading_options(file)

    def read() -> None:
        found = read_addresses(*asked)
        if len(found.lon) > search.MOST_ADDRESSES:
            raise InputError(f"A list can have {search.MOST_ADDRESSES:,} addresses. Upload a shorter one.")
        places = (np.where(np.isnan(axis), None, axis).tolist() for axis in (found.lon, found.lat))  # type: ignore[call-overload]
        _keep(
            {
                "file": file.upload.name,
                "notes": found.notes,
                "rows": [*zip(found.names(), *places, strict=True)],
            }
        )

    file.once("list", asked, read)


def _keep(kept: desk.Json) -> None:
    desk.mine().change(_DRAFT, lambda _: kept)


def _remove(kept: desk.Json) -> Done:
    pending.put(_DRAFT, None)
    _keep({})
    return Done(f"Removed the list from {kept['file']}.", partial(_keep, kept))
