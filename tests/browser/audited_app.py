"""`perceptron-lab` with an audit hook that prints each file write and each non-local host.

The hook blocks those hosts before any packet is sent, and the server binds to loopback only.
"""

import os
import socket
import sys

LOCAL_HOSTS = (None, "127.0.0.1", "::1", "localhost", "0.0.0.0")


def audit_event(event, args):
    if event == "open" and not isinstance(args[0], int):
        if args[2] & (os.O_WRONLY | os.O_RDWR) and args[0] != os.devnull:
            print(f"AUDIT wrote {args[0]}", flush=True)
    elif event.startswith(("socket.getaddrinfo", "socket.gethostby")):
        block_remote_host(args[0])
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        # Connecting a datagram socket sends nothing: it is how Streamlit finds its own address.
        is_silent = event == "socket.connect" and args[0].type == socket.SOCK_DGRAM
        block_remote_host(args[1][0], is_silent)


def block_remote_host(host, is_silent=False):
    if host not in LOCAL_HOSTS:
        if not is_silent:
            print(f"AUDIT requested {host}", flush=True)
        raise OSError(f"host {host!r} is not in LOCAL_HOSTS")


if __name__ == "__main__":
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    bind = socket.socket.bind
    socket.socket.bind = lambda self, address: bind(self, ("127.0.0.1", address[1]))
    sys.dont_write_bytecode = True
    sys.addaudithook(audit_event)
    print("AUDIT started", flush=True)

    from perceptron_ui.hosts.streamlit.cli import main

    main()
