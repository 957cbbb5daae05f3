"""Files and in-memory objects as batches of rows: a file per format."""
