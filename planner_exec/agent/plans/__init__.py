"""Plans: what they hold, and how they are read from a model's reply."""
