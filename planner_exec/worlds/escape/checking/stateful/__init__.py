"""`check` for format 2, whose moves can repeat and undo each other."""
