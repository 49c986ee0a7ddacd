"""Printed text to typed values."""
