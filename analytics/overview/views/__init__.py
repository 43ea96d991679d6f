"""The Overview's counts as the sheet, the headline and charts."""
