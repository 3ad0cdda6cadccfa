"""The one record of a run. Every table and chart is computed from it."""
