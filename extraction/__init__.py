"""Turn a folder of documents into a typed table that can be trusted."""
