"""PDFs: the text that a person can see, and OCR for the rest."""
