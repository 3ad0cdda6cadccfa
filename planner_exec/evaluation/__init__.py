"""Many runs: sweeps, and the comparisons made of them."""
