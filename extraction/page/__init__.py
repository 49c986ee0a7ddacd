"""An index of one document: its phrases, the values printed in them, and where a quote stands."""
