"""Mastodon. Only an account's home server has its whole lists, so each is asked there.

An account is known as `username@host`, in lower case, where the host is that of its home server.
Servers that the user named are trusted. Any other is reached by https, at a public address only.
"""

import io
import logging
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import mastodon
import requests
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from leadstats.errors import InputError
from leadstats.network.origin import Side
from leadstats_crawlers import service
from leadstats_crawlers.addresses import host_of, origin_of, parse_origin, tokens_in
from leadstats_crawlers.pace import paces
from leadstats_crawlers.service import (
    Account,
    GoneError,
    Page,
    Profile,
    RefusedError,
    TroubleError,
)

TOKENS = "LEADSTATS_MASTODON_TOKENS"
USUAL_RATE = 1  # requests a second: Mastodon's 300 in 5 minutes
PAGE = 80
LARGEST, SLOWEST = 16 << 20, 120  # bytes and seconds for one answer; a full page is some 200 kB
OPEN_CLIENTS = 64  # each holds a connection
_HANDLE = re.compile(r"@?(?P<user>[\w.-]+)(?:@(?P<server>[^@/]+))?")
_PROFILE = re.compile(r"(?P<server>(?:https?://)?[^@/]+)/(?:@|users/)(?P<user>[\w.-]+)/?")
_NOBOT = re.compile(r"#(<span>)?nobots?\b", re.IGNORECASE)

logging.getLogger("requests_hardened").addHandler(logging.NullHandler())  # we report its refusals


class Mastodon:
    def __init__(self, servers: Sequence[str], rate: float | None) -> None:
        self.paces = paces(rate, USUAL_RATE)
        self._servers = [origin_of(server) for server in servers]
        self._trusted = {host_of(origin): origin for origin in self._servers}
        self._tokens = tokens_in(TOKENS)
        self._client = lru_cache(OPEN_CLIENTS)(self._connect)

    def seed(self, text: str) -> Account:
        match = _PROFILE.fullmatch(text) or _HANDLE.fullmatch(text)
        if not match or not (match["server"] or self._servers):
            raise InputError(
                f"{text!r} is not a Mastodon account. Give name@server, or the URL of the "
                "profile on its own server."
            )
        origin = origin_of(match["server"] or self._servers[0])
        host = host_of(origin)
        self._trusted.setdefault(host, origin)
        return Account(f"{match['user'].lower()}@{host}", host)

    def profile(self, account: Account) -> Profile:
        with _translated():
            found = self._client(account.server).account_lookup(account.id.rpartition("@")[0])
            if found.get("suspended"):
                raise GoneError
            counts = (
                service.count(found.get(f"{key}_count")) for key in ("followers", "following")
            )
            return Profile(_account(found, account.server), str(found["id"]), *counts)

    def page(self, server: str, key: str, side: Side, cursor: str | None) -> Page:
        client = self._client(server)
        ask = client.account_followers if side == "followers" else client.account_following
        with _translated():
            listed = ask(quote(key, safe=""), max_id=cursor, limit=PAGE)
            onward = client.get_pagination_info(listed, "next")
            if not isinstance(listed, list):
                raise TroubleError(service.BROKEN)
            accounts = [_account(one, server) for one in listed]
            return Page(accounts, None if onward is None else str(onward["max_id"]))

    def _connect(self, host: str) -> mastodon.Mastodon:
        def observe(response: requests.Response, **_: object) -> None:
            self.paces[host].observe(response.status_code, response.headers)
            _read_body(response)
            if response.status_code != 200:
                raise _failure(response)  # and so no redirect is followed

        origin = self._trusted.get(host, f"https://{host}")
        session = HTTPSession(
            Config(
                ip_filter_enable=host not in self._trusted,
                ip_filter_allow_loopback_ips=False,
                never_redirect=True,
                default_timeout=service.TIMEOUT,
            )
        )
        session.hooks["response"].append(observe)
        return mastodon.Mastodon(
            api_base_url=origin,
            access_token=self._tokens.get(origin),
            session=session,
            request_timeout=service.TIMEOUT,
            user_agent=service.USER_AGENT,
        )


def _account(found: Any, server: str) -> Account:
    """An account as `server` describes it. `acct` has a domain unless the account is its own."""
    user, _, domain = found["acct"].partition("@")
    home = server
    if domain:  # which is not always the server's name: example.org may be social.example.org
        origins = (parse_origin(one or "") for one in (found.get("uri"), found.get("url"), domain))
        home = host_of(next(filter(None, origins), "https://invalid"))
    shy = found.get("noindex") or found.get("discoverable") is False
    return Account(
        f"{user.lower()}@{home}",
        home,
        f"{user}@{domain or server}",
        opted_out=bool(shy or _NOBOT.search(found.get("note") or "")),
        hides_lists=bool(found.get("hide_collections")),
    )


def _read_body(response: requests.Response) -> None:
    """Take in the body now, so that an endless one can neither fill the memory nor hold us."""
    body, deadline = io.BytesIO(), time.monotonic() + SLOWEST
    while chunk := response.raw.read1(1 << 16, decode_content=True):
        body.write(chunk)
        if body.tell() > LARGEST or time.monotonic() > deadline:
            response.close()
            raise RefusedError("the server's answer has no end")
    body.seek(0)
    response.raw = body


def _failure(response: requests.Response) -> Exception:
    """Servers that are not Mastodon's also answer 404, so a deletion is known by its words."""
    status = response.status_code
    if status == 410 or (status == 404 and b"Record not found" in response.content):
        return GoneError()
    return service.failure(status)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except mastodon.MastodonNetworkError as error:  # which wraps whatever the session raised
        cause = error.__context__
        if isinstance(cause, GoneError | RefusedError | TroubleError | service.LimitedError):
            raise cause from None
        if isinstance(cause, InvalidIPAddress):
            raise RefusedError("the server has a private address") from None
        raise TroubleError(service.SILENT) from None
    except (mastodon.MastodonError, AttributeError, KeyError, TypeError, ValueError):
        raise TroubleError(service.BROKEN) from None
