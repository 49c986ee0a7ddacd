"""The commands that show or change one row."""
