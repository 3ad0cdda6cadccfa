"""A task and your own tools, as a world."""
