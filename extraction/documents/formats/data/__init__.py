"""Files that are data and have no page of their own: XML and JSON."""
