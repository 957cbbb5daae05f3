"""When each server may next be asked: its rate limit, and a pause that grows while it fails."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime

BACKOFF = 0.5  # seconds after a first failure; each further one doubles it
LONGEST_BACKOFF = 60
LONGEST_REST = 3600  # however long a server asks for
SPARE = 1  # requests left unused, in case a kill hid one from us
STRIKES, STRIKES_UNHEARD = 10, 3  # failures in a row that make a server dead


@dataclass
class Pace:
    least_gap: float  # seconds between requests, as the user asks
    blind_gap: float  # the same, while the server's headers state no limit
    ready: float = 0  # the time of the next request
    rest: float = 0  # the time when its spent rate limit resets
    heard: bool = False
    strikes: int = 0
    rebuffs: int = 0  # answers of 429 in a row

    @property
    def dead(self) -> bool:
        return max(self.strikes, self.rebuffs) >= (STRIKES if self.heard else STRIKES_UNHEARD)

    @property
    def due(self) -> float:
        return max(self.ready, self.rest)

    def observe(self, status: int, headers: Mapping[str, str]) -> None:
        """Take note of a response, whose headers may be looked up in any case."""
        now = time.time()
        remaining = _number(_limit(headers, "remaining"))
        self.heard = True
        self.ready = now + (self.blind_gap if remaining is None else self.least_gap)
        self.rebuffs = self.rebuffs + 1 if status == 429 else 0
        if status in (429, 503) or (remaining is not None and remaining <= SPARE):
            self.rest = now + min(_seconds_to_reset(headers, now, status), LONGEST_REST)
        if self.rebuffs:
            self._back_off(self.rebuffs)

    def failed(self) -> None:
        self.strikes += 1
        self._back_off(self.strikes)

    def _back_off(self, times: int) -> None:
        pause = min(BACKOFF * 2 ** min(times - 1, 20), LONGEST_BACKOFF)
        self.ready = max(self.ready, time.time() + pause)


Paces = defaultdict[str, Pace]


def paces(rate: float | None, usual_rate: float) -> Paces:
    """A pace for each server: `rate` requests a second at most, if the user has set one."""
    return defaultdict(lambda: Pace(1 / rate if rate else 0, 1 / (rate or usual_rate)))


def _limit(headers: Mapping[str, str], field: str) -> str | None:
    return headers.get(f"ratelimit-{field}") or headers.get(f"x-ratelimit-{field}")


def _seconds_to_reset(headers: Mapping[str, str], now: float, status: int) -> float:
    """Times are taken against the server's own clock, which may differ from ours."""
    clock = _moment(headers.get("date"), parsedate_to_datetime) or now
    retry, reset = headers.get("retry-after"), _limit(headers, "reset")
    if date := _moment(retry, parsedate_to_datetime):
        return date - clock
    if seconds := _number(retry):
        return seconds
    moment = _number(reset) or _moment(reset, datetime.fromisoformat)
    return moment - clock if moment and status != 503 else 0


def _number(text: str | None) -> float | None:
    try:
        return int(float(text or "") * 1000) / 1000  # int refuses nan and inf
    except (ValueError, OverflowError):
        return None


def _moment(text: str | None, parse: Callable[[str], datetime]) -> float | None:
    try:
        return parse(text or "").timestamp()
    except (ValueError, OverflowError):
        return None
