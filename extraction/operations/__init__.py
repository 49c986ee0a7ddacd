"""What can be done to a workspace."""
