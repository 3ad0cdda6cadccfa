"""Places, things in view and things held: all that a player can work out from views and outcomes.

The agent leaves these to this package, and so treats a game and a set of plain tools alike.
"""
