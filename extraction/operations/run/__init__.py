"""Running a view over documents: planning the rows, settling them, and committing them in order."""
