import time

import pytest
from leadstats_crawlers.pace import LONGEST_REST, paces

DATE = {"date": "Thu, 01 Jan 1970 00:16:40 GMT"}  # the server's clock says 1,000, and ours does not


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (200, {"ratelimit-remaining": "0", "ratelimit-reset": "1090"}, 90),
        (200, {"ratelimit-remaining": "50", "ratelimit-reset": "1090"}, 0),
        (200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1970-01-01T00:17:00.0Z"}, 20),
        (429, {"x-ratelimit-remaining": "200", "x-ratelimit-reset": "1970-01-01T00:17:00Z"}, 20),
        (429, {"retry-after": "7"}, 7),
        (503, {"retry-after": "Thu, 01 Jan 1970 00:17:10 GMT"}, 30),
        (429, {"retry-after": "99999999"}, LONGEST_REST),
        (429, {"retry-after": "nan", "ratelimit-reset": "soon", "ratelimit-remaining": "inf"}, 0),
    ],
)
def test_rests_by_the_servers_clock(status, headers, seconds):
    pace = paces(None, 1000)["server"]
    pace.observe(status, DATE | headers)
    assert pace.due - time.time() == pytest.approx(seconds, abs=0.5)
