"""Proposing a view from a few sample documents."""
