"""The limits on what is read. Each lies well above what real networks need."""

LINE_BYTES = 1 << 20
ID_BYTES = 4096
COLUMNS = 16_384  # a spreadsheet's own limit
UNPACKED_BYTES = 1 << 42
# Links pack about 4 to 1, and deflate cannot pass 1,032 to 1: only a bomb comes near it.
PACKING_RATIO = 500
PACKING_ALLOWANCE = 1 << 28  # bytes that any file may unpack to
ARCHIVE_MEMBERS = 100_000
USERS = 2**31 - 1
COUNT = 2**53  # the largest value, count or total of a histogram
