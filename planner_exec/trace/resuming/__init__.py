"""Going on with an earlier run: `finding` its trace, and catching up with its `past`."""
