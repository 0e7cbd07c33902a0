"""From a list of feeds to a table of word counts: fetch, parse, count, filter."""
