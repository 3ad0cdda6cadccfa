"""Models, and the meter that every call to them goes through."""
