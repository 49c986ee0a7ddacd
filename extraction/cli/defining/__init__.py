"""The commands that make and show a view."""
