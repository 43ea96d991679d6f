"""The widgets of the Jurisdictions page."""
