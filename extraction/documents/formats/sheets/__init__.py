"""Workbooks and CSV: cells as they are displayed, in their columns."""
