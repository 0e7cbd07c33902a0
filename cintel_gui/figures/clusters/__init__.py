"""The figures of one cluster analysis."""
