"""From incidents and options to the Overview's counts. Nothing here needs a workspace."""
