"""Whether a local model reads well enough to be a witness, found out once on made-up samples."""
