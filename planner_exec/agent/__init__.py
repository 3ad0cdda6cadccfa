"""The strategies: graphs that play any environment."""
