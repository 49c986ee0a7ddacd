"""Who may call the workspace, and whom it calls."""
