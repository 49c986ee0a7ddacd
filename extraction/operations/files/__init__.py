"""The workspace's files: where they come from, their versions and their parsed form."""
