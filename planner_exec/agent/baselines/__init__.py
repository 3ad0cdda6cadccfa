"""The agents that the planner is measured against."""
