"""The four tests that a cell must pass to be verified."""
