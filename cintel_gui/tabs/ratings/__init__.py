"""The Ratings tab: edit the current table."""
