import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from data_loaders.fetch import downloads


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(Path(self.path).name)
        replies = self.server.replies.get(
            self.path, [(200, {"Content_Length": len(body)}, body) if body else (404, {}, b"")]
        )
        status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
        if status:
            self.send_response(status)
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(downloaded, monkeypatch, tmp_path):
    """Stands in for the databases, with an empty cache. It serves the simulated species' `files` by name.

    A path that has `replies` gets those in turn, and then the last one for ever.
    """
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {path.name: path.read_bytes() for path in downloaded.glob("*/*")}
        server.replies, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        for name in "STRING", "BIOGRID", "GO", "GITHUB":
            monkeypatch.setattr(downloads, name, server.url)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
