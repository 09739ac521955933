import http.server
import sys


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/never":
            self.send_error(410)
        else:
            super().do_GET()


http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
