"""The contracts that every other package shares, and their small helpers."""
