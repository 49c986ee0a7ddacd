"""The commands that start and manage the server."""
