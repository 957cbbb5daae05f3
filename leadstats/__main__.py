"""`python -m leadstats`."""

import sys

from leadstats.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
