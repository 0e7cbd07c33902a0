"""The Feeds tab: from a list of feeds to a table of word counts."""
