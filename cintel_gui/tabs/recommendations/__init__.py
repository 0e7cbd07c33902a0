"""The Recommendations tab."""
