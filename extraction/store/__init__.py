"""The workspace on disk. All of its SQL is in this package."""
