"""Cintel's window and command line."""
