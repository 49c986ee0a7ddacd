"""The metaviews command."""

from extraction.cli.app import main

__all__ = ["main"]
