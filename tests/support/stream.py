"""A client that keeps sending decisions, whatever happens to the server."""

from contextlib import suppress
from itertools import count
from threading import Event, Thread

import httpx2
from sqlalchemy import select

from termloom.accounts import credentials
from termloom.store import CredentialKind, Decision
from tests.support.installation import eventually


class Stream:
    def __init__(self, shop, web):
        self.shop, self.web = shop, web
        self.token = credentials.issue(shop.session, CredentialKind.TOKEN, shop.admin)
        self.client = httpx2.Client(headers={"Authorization": f"Bearer {self.token}"}, timeout=120)
        self.acknowledged, self.refused = set(), {}
        self._keys, self._stop, self._thread = count(), Event(), Thread(target=self._send)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._stop.set()
        self._thread.join()
        self.client.close()

    def api(self, method, path, **request):
        return self.client.request(method, f"{self.web.url}/api/v1/projects/med{path}", **request)

    def decide(self):
        key, body = str(next(self._keys)), {"source": "fever", "verdict": "skip"}
        answer = self.api("POST", "/decisions", json=body, headers={"Idempotency-Key": key})
        if answer.is_success:
            self.acknowledged.add(key)
        else:
            self.refused[key] = answer.status_code
        return answer

    def goes_on_and_has_lost_nothing(self):
        before = len(self.acknowledged)
        eventually(lambda: len(self.acknowledged) > before + 1)
        assert self.acknowledged.copy() <= self.stored()

    def stored(self):
        return set(self.shop.session.scalars(select(Decision.submission)))

    def _send(self):
        while not self._stop.wait(0.25):
            with suppress(httpx2.TransportError):
                self.decide()
