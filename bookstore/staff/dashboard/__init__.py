"""The figures on the dashboard."""
