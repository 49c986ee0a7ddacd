"""What a view works out rather than reads: formula columns, the lines that lookups find, and export layouts."""
