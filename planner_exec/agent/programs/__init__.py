"""Plans that are programs: a subset of Python, checked first and then run in a sandbox."""
