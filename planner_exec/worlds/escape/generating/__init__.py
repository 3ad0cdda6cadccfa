"""Seeded stages of any length."""
