"""People's decisions on rows, and what helps to make them."""
