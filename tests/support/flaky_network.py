"""What stands between a phone and the test's own server, and fails as a weak signal does."""

import http.client
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class FlakyNetwork:
    """`fail` says what befalls the requests whose method and path contain `only`.

    One is "dropped", "hung" until `cleared` is set, "unanswered" though the server has had it, or
    given a status. With None it goes through.
    """

    def __init__(self, server_url):
        self.behind, self.heard = urlsplit(server_url).netloc, []
        self.cleared = threading.Event()
        self.fail(None)
        handler = type("Handler", (Relay,), {"mast": self})
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.server.daemon_threads = False
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *error):
        self.fail("dropped")
        self.cleared.set()
        self.server.shutdown()
        self.server.server_close()

    def fail(self, how, only=""):
        self.fault = lambda method, path: how if only in f"{method} {path}" else None


class Relay(BaseHTTPRequestHandler):
    timeout = 5

    def relay(self):
        mast = self.mast
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = mast.fault(self.command, self.path)
        mast.heard.append(f"{self.command} {self.path}")
        if fault == "hung":
            mast.cleared.wait()
        if isinstance(fault, int):
            self.send_error(fault)
        elif fault != "dropped":
            with closing(http.client.HTTPConnection(mast.behind)) as server, suppress(OSError):
                server.request(self.command, self.path, body, dict(self.headers))
                answer = server.getresponse()
                content = answer.read()
                if fault != "unanswered":
                    self.send_response_only(answer.status)
                    for name, value in answer.getheaders():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

    do_GET = do_POST = relay

    def log_message(self, *arguments):
        pass
