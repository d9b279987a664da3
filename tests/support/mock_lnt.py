"""LNT's submitRun on a loopback port, which it prints. It keeps each form in received.json."""
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

REPLIES = {"/submitRun": (200, '{"success": true}'),
           "/refusing": (200, '{"success": false, "error": "duplicate order"}'),
           "/moved": (301, "<html>")}
ABSENT = '{"error": "Not Found", "message": "no such suite"}'


class Lnt(BaseHTTPRequestHandler):
    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        with open("received.json", "w") as file:
            json.dump(dict(parse_qsl(form)), file)
        wants_json = self.headers["Accept"] == "application/json"
        status, body = REPLIES.get(self.path, (404, ABSENT if wants_json else "<html>"))
        self.send_response(status)
        if status == 301:
            self.send_header("Location", "/submitRun")
        self.end_headers()
        self.wfile.write(body.encode())


server = HTTPServer(("127.0.0.1", 0), Lnt)
print(server.server_port, flush=True)
server.serve_forever()
