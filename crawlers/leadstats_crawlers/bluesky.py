"""Bluesky, through its public API, which takes no login. Accounts are known by their DID."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import httpx
from atproto_client import Client, exceptions, models
from atproto_client.request import Request

from leadstats.errors import InputError
from leadstats.network.origin import Side
from leadstats_crawlers import service
from leadstats_crawlers.addresses import origin_of
from leadstats_crawlers.pace import paces
from leadstats_crawlers.service import Account, GoneError, Page, Profile, TroubleError

PUBLIC_API = "https://public.api.bsky.app"
USUAL_RATE = 10  # requests a second: the 3,000 in 5 minutes that Bluesky allows elsewhere
PAGE = 100
_SEED = re.compile(r"(?:https://bsky\.app/profile/|at://|@)?(did:[\w:.%-]+|[\w-]+(\.[\w-]+)+)/?")
_GONE = re.compile("AccountDeactivated|AccountTakedown|(Profile|Actor) not found")


class Bluesky:
    def __init__(self, servers: Sequence[str], rate: float | None) -> None:
        if len(servers) > 1:
            raise InputError("Bluesky has one server. Give --server once.")
        self.paces = paces(rate, USUAL_RATE)
        self._server = origin_of(servers[0]) if servers else PUBLIC_API
        request = Request(timeout=service.TIMEOUT, event_hooks={"response": [self._observe]})
        request.add_additional_header("User-Agent", service.USER_AGENT)
        self._client = Client(self._server, request=request)

    def seed(self, text: str) -> Account:
        if not (match := _SEED.fullmatch(text)):
            raise InputError(
                f"{text!r} is not a Bluesky account. Give a handle such as name.bsky.social, "
                "a DID, or a profile's URL."
            )
        return Account(match[1] if match[1].startswith("did:") else match[1].lower(), self._server)

    def profile(self, account: Account) -> Profile:
        with _translated():
            view = self._client.get_profile(account.id)
        counts = map(service.count, (view.followers_count, view.follows_count))
        return Profile(self._account(view), view.did, *counts)

    def page(self, server: str, key: str, side: Side, cursor: str | None) -> Page:
        with _translated():
            if side == "followers":
                inward = self._client.get_followers(key, cursor, PAGE)
                views, cursor = inward.followers, inward.cursor
            else:
                outward = self._client.get_follows(key, cursor, PAGE)
                views, cursor = outward.follows, outward.cursor
        return Page([self._account(view) for view in views], cursor or None)

    def _account(
        self,
        view: "models.AppBskyActorDefs.ProfileView | models.AppBskyActorDefs.ProfileViewDetailed",
    ) -> Account:
        name = None if view.handle == "handle.invalid" else view.handle
        shy = any(label.val == "!no-unauthenticated" for label in view.labels or ())
        return Account(view.did, self._server, name, opted_out=shy)

    def _observe(self, response: httpx.Response) -> None:
        self.paces[self._server].observe(response.status_code, response.headers)
        if response.is_redirect:  # the client would follow it to any address
            raise service.failure(response.status_code)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except exceptions.RequestErrorBase as error:
        if error.response is None:
            raise TroubleError(service.SILENT) from None
        if error.response.status_code == 400 and _GONE.search(str(error)):
            raise GoneError from None
        raise service.failure(error.response.status_code) from None
    except (exceptions.AtProtocolError, httpx.HTTPError, ValueError, TypeError):
        raise TroubleError(service.BROKEN) from None
