"""From plain words to columns: a description's type and constraints, and a first view from a sentence."""
