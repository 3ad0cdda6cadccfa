"""Many runs side by side, under one budget and one rate."""
