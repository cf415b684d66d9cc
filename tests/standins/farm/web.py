"""An HTTP server that speaks JSON."""

import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlsplit

from handset.listener import Listener


class Refusal(Exception):
    """Carries the status and the document of an error."""


class Handler(BaseHTTPRequestHandler):
    protocol_version, timeout = "HTTP/1.1", 120

    def answer(self):
        url, data = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.query, path = parse_qs(url.query), [unquote(part) for part in url.path.split("/") if part]
        try:
            # As in both real servers, a body of another type is not read.
            body = json.loads(data) if data and "json" in self.headers.get("Content-Type", "") else {}
            status, document = 200, self.server.route(self, [self.command, *path], body)
        except Refusal as refusal:
            status, document = refusal.args
        except (ValueError, LookupError, TypeError) as error:
            status, document = self.server.bad_request(repr(error)).args
        data = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


class Service:
    """A subclass has route(request, [method, *path], body) and bad_request(why)."""

    def __init__(self):
        self.listener = Listener(lambda connection, peer: Handler(connection, peer, self))
        self.url = f"http://{self.listener.address}"

    def close(self):
        self.listener.close()
