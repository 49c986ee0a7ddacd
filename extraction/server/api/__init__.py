"""The JSON API: a thin layer over `operations`."""
