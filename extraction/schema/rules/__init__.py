"""The language of rules: its syntax, its polars expressions, and the equations among them."""
