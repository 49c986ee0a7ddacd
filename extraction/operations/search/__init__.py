"""Finding passages, and answering questions from them."""
