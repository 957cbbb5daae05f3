"""The public functions: each composes the layers below into one typed result."""
