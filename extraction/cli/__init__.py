"""The metaviews command."""
