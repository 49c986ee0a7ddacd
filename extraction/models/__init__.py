"""Questions to a model, remote or embedded."""
