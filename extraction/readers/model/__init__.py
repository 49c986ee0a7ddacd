"""The readers that ask a model."""
