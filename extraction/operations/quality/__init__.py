"""Measuring a view: against labelled files, and by auditing a sample."""
