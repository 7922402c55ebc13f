"""A reverse proxy on loopback that serves Termloom under a path prefix."""

from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler

from tests.support.loopback import Loopback

PREFIX = "/tools/terms"


class Proxy(Loopback):
    """`upstream_for` gives a path's server. `strays` collects what was asked outside the prefix."""

    def __init__(self, upstream_for):
        super().__init__(ProxyHandler)
        self.upstream_for, self.strays = upstream_for, []


class ProxyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith(f"{PREFIX}/"):
            self.server.strays.append(self.path)
            self.send_error(404)
            return
        path, body = self.path.removeprefix(PREFIX), self.rfile.read(int(self.headers["Content-Length"] or 0))
        with closing(HTTPConnection(self.server.upstream_for(path).removeprefix("http://"))) as upstream:
            upstream.request(self.command, path, body, dict(self.headers))
            response = upstream.getresponse()
            content = response.read()
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET
