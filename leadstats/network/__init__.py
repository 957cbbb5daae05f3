"""Users, links and counts in memory, and their building from batches of rows."""
