"""`leadstats datasets fetch` beside the same job by hand, from a server on this machine.

    python -m benchmarks.datasets LINKS.parquet

The links are served as gzipped text, as SNAP serves them. The peer downloads the file with urllib,
checks its MD5, and converts it with polars.
"""

import argparse
import gzip
import hashlib
import json
import os
import sys
import tempfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import polars as pl

from benchmarks.timing import LEADSTATS, run

PEER = """
import hashlib, sys, urllib.request, polars as pl
url, checksum, folder = sys.argv[1:]
path, _ = urllib.request.urlretrieve(url, f"{folder}/peer.txt.gz")
assert hashlib.file_digest(open(path, "rb"), "md5").hexdigest() == checksum
pl.scan_csv(path, separator="\\t", has_header=False).sink_parquet(f"{folder}/peer.parquet")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("links")
    links = pl.read_parquet(parser.parse_args().links)
    packed = gzip.compress(links.write_csv(separator="\t", include_header=False).encode(), 1)
    checksum = hashlib.md5(packed).hexdigest()
    with (
        tempfile.TemporaryDirectory() as folder,
        HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, catalogue = f"http://127.0.0.1:{server.server_port}/a.txt.gz", Path(folder, "a.yaml")
        Path(folder, "a.txt.gz").write_bytes(packed)
        entry = {"urls": [url], "direction": "follower-leader", "checksum": f"md5:{checksum}"}
        catalogue.write_text(json.dumps({"served": entry}))
        os.environ.update(LEADSTATS_CACHE=folder, LEADSTATS_CATALOGUE=str(catalogue), no_proxy="*")
        runs = {
            "leadstats": run(*LEADSTATS, "datasets", "fetch", "served"),
            "urllib and polars": run(sys.executable, "-c", PEER, url, checksum, folder),
            "leadstats, cached": run(*LEADSTATS, "datasets", "fetch", "served"),
        }
    print(f"{len(links):,} links, {len(packed) / 1e6:.0f} MB")
    for name, timed in runs.items():
        print(f"{name}: {timed.seconds:.2f} s")


if __name__ == "__main__":
    main()
