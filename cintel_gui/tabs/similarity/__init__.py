"""The Similarity tab: ranked matches, and the chosen pair."""
