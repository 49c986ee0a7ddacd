"""The ways to propose a value for a cell."""
