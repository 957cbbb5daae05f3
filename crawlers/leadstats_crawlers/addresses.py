"""Servers' addresses in one spelling, and the tokens that belong to them."""

import os
import re

from leadstats.errors import InputError

_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?(?:/.*)?"
)


def parse_origin(address: str) -> str | None:
    """The `scheme://host[:port]` of a URL or a host's name, which is taken to use https."""
    if not (match := _ADDRESS.fullmatch(address.lower())):
        return None
    scheme, host, port = match["scheme"] or "https", match["host"].rstrip("."), match["port"]
    try:
        host = host.encode("idna").decode()
    except UnicodeError:
        return None
    usual = port is None or int(port) == {"http": 80, "https": 443}[scheme]
    return f"{scheme}://{host}" if usual else f"{scheme}://{host}:{int(port)}"


def origin_of(address: str) -> str:
    """As `parse_origin`, for an address that the user typed."""
    if origin := parse_origin(address):
        return origin
    if "@" in address:
        raise InputError("A server's address cannot hold a name or a password.")
    raise InputError(f"{address!r} is not a server's address, such as https://example.org.")


def host_of(origin: str) -> str:
    return origin.partition("://")[2]


def tokens_in(variable: str) -> dict[str, str]:
    """Each origin's token, from an environment variable of `SERVER=TOKEN` pairs."""
    tokens = {}
    for pair in os.environ.get(variable, "").replace(",", " ").split():
        server, _, token = pair.partition("=")
        if not (origin := parse_origin(server)) or not re.fullmatch(r"[!-<>-~][!-~]*", token):
            raise InputError(f"{variable} must hold pairs such as example.org=TOKEN.")
        tokens[origin] = token
    return tokens
