"""Settling a batch of documents: which reader next, which repair to keep, when to stop."""
