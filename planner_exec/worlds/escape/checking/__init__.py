"""Proving a stage sound."""
