import os
import socket
import stat
import sys
import threading

from django.contrib.staticfiles.management.commands import runserver
from django.core.servers.basehttp import WSGIServer


class AnnouncingServer(WSGIServer):
    # A browser asks for all of a page's files at once, and a dropped connection costs a second.
    request_queue_size = 128

    def server_activate(self) -> None:
        # Headers and body are written apart, so each answer would wait for a delayed ACK.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        super().server_activate()
        print(self.server_port, flush=True)


class Command(runserver.Command):
    help = "Is runserver, but prints only its port, once it listens, and ends with a piped input."
    server_cls = AnnouncingServer

    def execute(self, *args: str, **options: object) -> None:
        if stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode):
            threading.Thread(target=exit_with_parent, daemon=True).start()
        super().execute(*args, **{**options, "stdout": sys.stderr})


def exit_with_parent() -> None:
    """The pipe closes however the parent ends, even when it is killed."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)
