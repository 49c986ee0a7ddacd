"""Reasons to hold a row that lie outside its document."""
