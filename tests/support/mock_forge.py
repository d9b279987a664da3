"""GitHub's comments and GitLab's notes, on a loopback port, for the tests of stats-post.

Usage: mock_forge.py DIRECTORY

It writes its port to DIRECTORY/port and appends each request to DIRECTORY/requests. The tests
may edit these files between requests; each has one JSON object a line:

comments  what is stored: id, author, body, and perhaps system
pulls     the pull requests: number, state, and the head's repository, branch and commit
faults    each spoils one request that starts with `on`: `status`, `headers` and `body` replace
          the reply, and without a status there is none; `acts` does the work first; `sleep`
          delays the reply; `hidden_for` keeps the new comment out of so many listings
"""
import json
import re
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

HOME = Path(sys.argv[1])
ACCOUNTS = {"workflow-secret": "github-actions[bot]", "fork-secret": "github-actions[bot]",
            "app-secret": "our-app[bot]", "user-secret": "maintainer"}
REFUSAL = 403, {}, {"message": "Resource not accessible by integration"}
NOT_FOUND = 404, {}, {"message": "Not Found"}
GITHUB = r"(?:/api/v3)?/(?:repos/acme/widget|repositories/42)/issues/"
NOTES = r"/api/v4/projects/(?:42|acme%2Fsub%2Fwidget)/merge_requests/7/notes"
ROUTES = [("GET", GITHUB + "7/comments", "list"), ("GET", NOTES, "list"),
          ("POST", GITHUB + "7/comments", "store"), ("POST", NOTES, "store"),
          ("PATCH", GITHUB + r"comments/(\d+)", "store"), ("PUT", NOTES + r"/(\d+)", "store"),
          ("DELETE", GITHUB + r"comments/(\d+)", "delete"),
          ("DELETE", NOTES + r"/(\d+)", "delete"),
          ("GET", "(?:/api/v3)?/repos/acme/widget/pulls", "list_pulls"),
          ("GET", "(?:/api/v[34])?/user", "identify")]


def load(name):
    return [json.loads(line) for line in (HOME / name).read_text().splitlines()]


def save(name, items):
    (HOME / name).write_text("".join(json.dumps(item) + "\n" for item in items))


def log(name, line):
    with open(HOME / name, "a") as file:
        print(line, file=file)


class Forge(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def show(self, comment):
        shown = {"id": comment["id"], "body": comment["body"]}
        author = comment["author"]
        if self.is_gitlab:
            return dict(shown, author={"username": author}, system=comment.get("system", False))
        return dict(shown, user=author and {"login": author},
                    html_url=f"{self.root}/acme/widget/pull/7#issuecomment-{comment['id']}")

    def identify(self):
        name = ACCOUNTS[self.token]
        if name.endswith("[bot]"):
            return REFUSAL
        return 200, {}, {"username" if self.is_gitlab else "login": name}

    def list(self):
        url = urlsplit(self.path)
        query = parse_qs(url.query)
        size = min(int(query.get("per_page", [30])[0]), 100)
        page = int(query.get("page", [1])[0])
        stored = load("comments")
        listed = sorted((c for c in stored if not c.get("hidden_for")),
                        key=lambda c: c["id"], reverse=self.is_gitlab)
        save("comments", [dict(c, hidden_for=max(c.get("hidden_for", 0) - 1, 0)) for c in stored])
        last = -(-len(listed) // size)
        path = url.path.replace("repos/acme/widget", "repositories/42")
        links = [f'<{self.root}{path}?per_page={size}&page={number}>; rel="{name}"'
                 for name, number in [("prev", page - 1), ("next", page + 1), ("last", last)]
                 if 1 <= number <= last and number != page]
        return (200, {"Link": ", ".join(links)} if links else {},
                [self.show(c) for c in listed[(page - 1) * size:page * size]])

    def list_pulls(self):
        query = parse_qs(urlsplit(self.path).query)
        return 200, {}, [
            {"number": pull["number"],
             "head": {"sha": pull["commit"], "repo": {"full_name": pull["repository"]}}}
            for pull in load("pulls")
            if query.get("state", ["open"]) == [pull.get("state", "open")]
            and query["head"] == [f"{pull['repository'].split('/')[0]}:{pull['branch']}"]]

    def store(self, number=None):
        if self.token == "fork-secret":
            return REFUSAL
        if self.headers["Content-Type"] != "application/json":
            return 415, {}, {"message": "Unsupported Media Type"}
        body = json.loads(self.sent.decode())["body"]
        if len(body) > (1000000 if self.is_gitlab else 65536):
            return 422, {}, {"message": "Validation Failed"}
        if self.is_gitlab:
            for action in re.findall(r"^/.*", body.replace("\r", ""), re.MULTILINE):
                log("quick-actions", action)
        comments = load("comments")
        if number is None:
            comments.append({"id": max([c["id"] for c in comments] + [5000000000]) + 1,
                             "author": ACCOUNTS[self.token],
                             "hidden_for": self.fault.get("hidden_for", 0)})
        # A token that may write can edit anyone's comment.
        for comment in comments[-1:] if number is None else comments:
            if number is None or comment["id"] == int(number):
                comment["body"] = body.strip()
                save("comments", comments)
                return 200 if number else 201, {}, self.show(comment)
        return NOT_FOUND

    def delete(self, number):
        comments = load("comments")
        kept = [c for c in comments if c["id"] != int(number)]
        save("comments", kept)
        return (204, {}, "") if kept != comments else NOT_FOUND

    def act(self):
        self.is_gitlab = self.path.startswith("/api/v4/")
        self.token = (self.headers["PRIVATE-TOKEN"] if self.is_gitlab
                      else self.headers.get("Authorization", "").removeprefix("Bearer "))
        if self.token not in ACCOUNTS or not self.headers["User-Agent"]:
            return 401, {}, {"message": "Bad credentials"}
        for method, pattern, action in ROUTES:
            match = re.fullmatch(pattern, urlsplit(self.path).path)
            if match and method == self.command:
                return getattr(self, action)(*match.groups())
        return NOT_FOUND

    def take_fault(self, request):
        faults = load("faults")
        for index, fault in enumerate(faults):
            if request.startswith(fault["on"]):
                save("faults", faults[:index] + faults[index + 1:])
                return fault
        return {}

    def serve(self):
        self.root = "http://127.0.0.1:%d" % self.server.server_port
        self.sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = f"{self.command} {self.path}"
        log("requests", request)
        fault = self.fault = self.take_fault(request)
        if not fault or fault.get("acts"):
            status, headers, body = self.act()
        if fault:
            time.sleep(fault.get("sleep", 0))
            if "status" not in fault:
                return
            status, headers, body = fault["status"], fault.get("headers", {}), fault.get("body", "")
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in dict(headers, **{"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve


def main():
    for name in "comments", "pulls", "faults", "requests", "quick-actions":
        (HOME / name).touch()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Forge)
    log("port", server.server_port)
    server.serve_forever()


if __name__ == "__main__":
    main()
