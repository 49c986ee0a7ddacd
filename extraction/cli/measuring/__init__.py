"""The commands that measure how often a view is right."""
