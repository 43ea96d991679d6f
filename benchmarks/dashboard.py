"""A real server on loopback, and visitors who speak to it as a browser does."""

import http.client
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

COMMAND = [sys.executable, "-c", "from analytics.cli import main; main()"]


@contextmanager
def serving(data_dir: Path) -> Iterator[tuple[int, int]]:
    """The server's port and process id."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["serve", "--no-browser", "--port", str(port), "--data-dir", str(data_dir)]
    with subprocess.Popen(
        [*COMMAND, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port, server.pid
        finally:
            server.terminate()


@dataclass(frozen=True)
class Visitor:
    port: int
    cookie: str

    @classmethod
    def through(cls, port: int, token: str) -> "Visitor":
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", f"/s/{token}")
        return cls(port, connection.getresponse().getheader("Set-Cookie", "").partition(";")[0])

    def view(self, page: str, query: str = "") -> bytes:
        """Open a page in a new tab, and return all that the server sends for it."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = page, query
        address, headers = f"ws://127.0.0.1:{self.port}/_stcore/stream", {"Cookie": self.cookie}
        received = []
        with connect(
            address,
            additional_headers=headers,
            max_size=None,
            proxy=None,
            open_timeout=120,
            ping_interval=None,
        ) as tab:
            tab.send(request.SerializeToString())
            while True:
                received.append(tab.recv(600, decode=False))
                if ForwardMsg.FromString(received[-1]).HasField("script_finished"):
                    return b"".join(received)

    def fetch(self, path: str) -> tuple[bytes, str]:
        """The bytes as they travel, and how long a browser may keep them."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", path, headers={"Cookie": self.cookie, "Accept-Encoding": "gzip"})
        response = connection.getresponse()
        assert response.status == http.HTTPStatus.OK
        return response.read(), response.getheader("Cache-Control", "")
