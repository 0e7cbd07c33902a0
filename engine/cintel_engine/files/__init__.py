"""Tables and projects to and from files."""
