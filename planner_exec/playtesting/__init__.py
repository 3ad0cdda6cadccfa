"""Playtests: players try a stage, and the designer learns where it is weak and why."""
