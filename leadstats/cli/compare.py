"""Compare a network with the adaptive model, preferential attachment and random following.

leadstats compare follows.csv
leadstats compare followers.txt --input histogram --out comparison
"""

from argparse import ArgumentParser, Namespace

from leadstats.cli import options
from leadstats.cli.simulate import add_model, model


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="INPUT", help="a network, or a histogram or sample of follower counts"
    )
    options.add_reading(parser, histograms=True, weights=False)
    add_model(parser)
    options.add_output(parser)


def run(args: Namespace) -> None:
    from leadstats.cli import output
    from leadstats.studies.compare import compare

    output.prepare(args)
    output.show(compare(args.source, **model(args), **options.reading(args)), args)
