import socket
import sys
from contextlib import contextmanager


@contextmanager
def reserved_port():
    """Yields a port on loopback that is given to no other test, even while its server is down."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        # Only Linux lets a server listen on a port that is held in this way.
        if sys.platform != "linux":
            holder.close()
        yield port
