"""The printed values that could fill each column, ranked by their captions and places."""
