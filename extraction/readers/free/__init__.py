"""The readers that cost no model call."""
