"""Tables and everything computed from them. No Qt."""
