"""EscapeBench games."""
