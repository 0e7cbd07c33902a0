"""Groups of rows: trees, k-means, maps and what sets each group apart."""
