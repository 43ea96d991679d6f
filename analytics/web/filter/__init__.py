"""The filter that all pages share: `state` keeps it, `bar` and `panels` change it, and `opening` follows a count."""
