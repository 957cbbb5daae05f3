"""The command line: parse, call, print. A file per command."""
