"""Words from a picture, each read by two recognisers that share no weights."""
