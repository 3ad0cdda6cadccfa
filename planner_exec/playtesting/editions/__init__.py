"""What an edit changed, and what it did to the findings."""
