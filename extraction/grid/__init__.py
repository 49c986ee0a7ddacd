"""A view's rows as frames, SQL and exports."""
