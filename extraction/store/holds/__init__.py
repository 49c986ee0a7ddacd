"""The records on which rules across rows, tables and programs rest."""
