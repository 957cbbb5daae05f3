"""The rankings of one network."""
