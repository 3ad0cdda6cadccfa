"""Who plays in a playtest, and who helps them."""
