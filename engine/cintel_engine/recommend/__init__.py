"""What to try next, why, and how good each method is."""
