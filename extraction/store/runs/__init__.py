"""Runs: their record, their queue, and what they have spent."""
