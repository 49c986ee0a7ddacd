"""Numbers in figures, with what is printed around them."""
