"""The widgets of the Forecast page."""
