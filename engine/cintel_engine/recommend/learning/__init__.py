"""Fitting the model behind the `best` method."""
