from http.server import ThreadingHTTPServer
from threading import Thread


class Loopback(ThreadingHTTPServer):
    """An HTTP server on a free port of this machine, which runs until it is closed."""

    # A browser opens more connections at once than the default of five.
    request_queue_size = 64

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()
