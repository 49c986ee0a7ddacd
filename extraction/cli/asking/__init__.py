"""The commands that query a workspace."""
