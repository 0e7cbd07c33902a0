"""Bringing a table in: the preview, adding a file to a table, and the MovieLens download."""
