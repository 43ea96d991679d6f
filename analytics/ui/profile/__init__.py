"""The widgets of the Offender profile page."""

from analytics.ui.profile.series import start_series

__all__ = ["start_series"]
