"""Make, preview and revoke links, and see who did what."""

import streamlit as st

from analytics.web import access, controls, page, sharing
from analytics.web.pages import page_file

context = page.begin("share")
if not access.current().is_owner:
    st.write(
        "In a workspace of your own, this page makes links for commanders and other agencies. A link opens the "
        "pages you tick, with your settings, and follows the data as exports arrive. Unless you allow detail, it "
        "shows no single incident, address or case number. You can preview it, and revoke it at any time."
    )
    st.page_link(page_file("data"), label="Upload a file to make a workspace", icon=":material/upload_file:")
else:
    match controls.tabs({"links": "Links", "log": "Log", "owner": "Owner's access"}, key="share.part"):
        case "links":
            listing, form = st.columns([3, 2], gap="large")
            with form:
                st.header("New link", anchor=False)
                st.caption("It carries the filter above, and the settings that you last used on each page.")
                sharing.form(context.workspace, "overview")
            with listing:
                st.header("Your links", anchor=False)
                sharing.link_list(context.workspace)
        case "log":
            sharing.log(context.workspace)
        case "owner":
            sharing.owner_access(context.workspace)
