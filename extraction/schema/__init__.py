"""YAML and descriptions to a typed view."""
