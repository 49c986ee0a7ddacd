"""Bytes to pages, lines and words with boxes."""
