"""A running `winnow serve`."""

import contextlib
import http.client
import json
import urllib.parse
import weakref
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from winnow import _request
from winnow._errors import UsageError, WinnowError, error_of
from winnow._link import Link, Pool, Progress, Stream

_ARROW = "application/vnd.apache.arrow.stream"


class Server(Link):
    def __init__(self, address: str, token: str | None) -> None:
        super().__init__()
        url = urllib.parse.urlsplit(address)
        self._token = (token or urllib.parse.parse_qs(url.query).get("token", [""])[0]).strip()
        if url.scheme != "http" or not url.hostname:
            raise UsageError("The address must start with http:// and a host. Give the one that winnow serve printed.")
        if not self._token:
            raise UsageError("The address has no token. Give the whole address that winnow serve printed, or token=.")
        if not (self._token.isascii() and self._token.isprintable()):
            raise UsageError("The token has characters that no token has. Give the one that winnow serve printed.")
        self.host = url.netloc
        self._pool = Pool(http.client.HTTPConnection.close)
        weakref.finalize(self, self._pool.clear)

    def _send(self, endpoint: str, body: bytes) -> tuple[http.client.HTTPConnection, http.client.HTTPResponse]:
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json" if body.startswith(b"{") else _ARROW,
        }

        def post(connection: http.client.HTTPConnection) -> http.client.HTTPResponse:
            connection.request("POST", f"/api/{endpoint}", body, headers)
            return connection.getresponse()

        # No request changes a table, so it is safe to send one again.
        return self._pool.send(lambda: http.client.HTTPConnection(self.host), post)

    @contextlib.contextmanager
    def _exchange(self, endpoint: str, body: bytes) -> Iterator[http.client.HTTPResponse]:
        try:
            connection, response = self._send(endpoint, body)
            try:
                if response.status != 200:
                    raise error_of(response.status, json.load(response))
                yield response
                response.read()
            except BaseException:
                connection.close()
                raise
            self._pool.give_back(connection)
        except (OSError, http.client.HTTPException, json.JSONDecodeError) as failure:
            raise WinnowError(f"The request to {self.host} failed: {failure}. Is winnow serve running?") from None

    def ask(self, endpoint: str, fields: dict[str, Any], keys: Any = None, progress: Progress | None = None) -> Any:
        if endpoint in ("index", "refresh"):
            raise UsageError("winnow serve only reads. Open the table with winnow.open to change its indexes.")
        with self._exchange(endpoint, _request.body(fields, keys)) as response:
            return json.load(response)

    def stream(self, fields: dict[str, Any], keys: Any) -> Stream:
        with self._exchange("arrow", _request.body(fields, keys)) as response:
            try:
                reader = pa.ipc.open_stream(response)
                yield reader.schema
                yield from reader
            except (pa.ArrowInvalid, OSError):
                # A stream that fails goes on with a mark that Arrow refuses, and then with a line that says why.
                raise error_of(500, json.loads(response.readline())) from None
