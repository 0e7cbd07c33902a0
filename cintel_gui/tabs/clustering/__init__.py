"""The Clustering tab: one analysis, several views, one set of groups and one selection."""
