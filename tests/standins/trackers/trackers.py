"""GitHub, GitLab and Jira Cloud, as far as issues go. Pages are short, so that paging is always exercised."""
import base64
import json
import re
import time
from dataclasses import dataclass, field
from urllib.parse import urlencode

from trackers.server import Standin

TOKEN, PAGE = "tracker-token-1234", 3


@dataclass
class Ticket:
    number: int
    title: str
    body: object
    labels: list
    state: str = "open"  # or closed, wont_fix
    comments: list = field(default_factory=list)
    changes: list = field(default_factory=list)  # that came through the API
    created: float = field(default_factory=time.time)

    def text(self):
        return self.body if isinstance(self.body, str) else json.dumps(self.body, ensure_ascii=False)


class Tracker(Standin):
    """`tickets` are those made through the API. Seven by other people come first in every list."""

    def __init__(self):
        super().__init__()
        self.tickets, self.lag = [], 0
        self.others = [Ticket(1000 + number, "Another bug", "", ["leaklab"]) for number in range(7)]

    def add(self, title, body, labels):
        self.tickets.append(Ticket(len(self.tickets) + 1, title, body, labels))
        return self.tickets[-1]

    def visible(self):
        return self.others + [ticket for ticket in self.tickets if time.time() >= ticket.created + self.lag]

    def move(self, ticket, state):
        ticket.changes.append(state)
        ticket.state = state


class Forge(Tracker):
    def answer(self, method, path, query, headers, body):
        found = re.fullmatch(rf"{self.prefix}(?:/(\d+)(/{self.comments})?)?", path)
        if not self.admits(headers):
            return 401, {"message": "Bad credentials"}
        if not found or (found[1] and int(found[1]) > len(self.tickets)):
            return 404, {"message": "Not Found"}
        ticket = self.tickets[int(found[1]) - 1] if found[1] else None
        if method == "GET" and not ticket:
            return self.page([self.show(listed) for listed in self.visible() if self.lists(listed, query)], path, query)
        if not ticket:
            return self.create(body)
        if found[2] and method == "POST":
            ticket.comments.append(body["body"])
            return 201, {"id": len(ticket.comments)}
        if found[2]:
            return self.page([{"body": text} for text in ["+1"] * 4 + ticket.comments], path, query)
        if method != "GET":
            self.change(ticket, method, body)
        return 200, self.show(ticket)

    def page(self, items, path, query):
        number = int(query.get("page", 1))
        more = self.next_page(path, query, number + 1) if number * PAGE < len(items) else {}
        return 200, items[(number - 1) * PAGE :][:PAGE], more


class GitHub(Forge):
    """Without `may_push`, it drops a new issue's labels in silence."""

    prefix, comments, may_push = "/repos/acme/app/issues", "comments", True

    def settings(self):
        return {"github": "acme/app", "url": self.url}

    def admits(self, headers):
        return headers.get("Authorization") == f"Bearer {TOKEN}" and headers.get("User-Agent")

    def limit(self):
        headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(self.limited_until) + 1}
        return 403, {"message": "API rate limit exceeded"}, headers

    def lists(self, ticket, query):
        return query.get("labels", "") in ["", *ticket.labels] and (
            query.get("state") == "all" or ticket.state == "open"
        )

    def next_page(self, path, query, number):
        return {"Link": f'<{self.url}{path}?{urlencode({**query, "page": number})}>; rel="next"'}

    def show(self, ticket):
        reason = {"closed": "completed", "wont_fix": "not_planned"}.get(ticket.state)
        labels, url = [{"name": name} for name in ticket.labels], f"{self.url}/acme/app/issues/{ticket.number}"
        shown = {"number": ticket.number, "title": ticket.title, "body": ticket.body, "labels": labels, "html_url": url}
        return {**shown, "state": "closed" if reason else "open", "state_reason": reason}

    def create(self, body):
        if len(body["title"]) > 256 or len(body["body"]) > 65536:
            return 422, {"message": "Validation Failed"}
        return 201, self.show(self.add(body["title"], body["body"], body["labels"] if self.may_push else []))

    def change(self, ticket, method, body):
        assert method == "PATCH"
        self.move(ticket, {"completed": "closed", "reopened": "open", "not_planned": "wont_fix"}[body["state_reason"]])


class GitLab(Forge):
    prefix, comments = "/api/v4/projects/acme%2Fapp/issues", "notes"

    def settings(self):
        return {"gitlab": "acme/app", "url": self.url}

    def admits(self, headers):
        return headers.get("PRIVATE-TOKEN") == TOKEN

    def limit(self):
        return 429, "Retry later", {"RateLimit-Reset": int(self.limited_until) + 1}

    def lists(self, ticket, query):
        return ticket in self.others or query.get("search", "") in ticket.title + ticket.body

    def next_page(self, path, query, number):
        return {"X-Next-Page": number}

    def show(self, ticket):
        labels, url = (
            ticket.labels + ["wontfix"] * (ticket.state == "wont_fix"),
            f"{self.url}/acme/app/-/issues/{ticket.number}",
        )
        shown = {"id": 5000 + ticket.number, "iid": ticket.number, "title": ticket.title, "description": ticket.body}
        return {**shown, "labels": labels, "web_url": url, "state": "opened" if ticket.state == "open" else "closed"}

    def create(self, body):
        if len(body["title"]) > 255:
            return 400, {"message": {"title": ["is too long"]}}
        return 201, self.show(self.add(body["title"], body["description"], body["labels"].split(",")))

    def change(self, ticket, method, body):
        assert method == "PUT"
        self.move(ticket, {"close": "closed", "reopen": "open"}[body["state_event"]])


class Jira(Tracker):
    TRANSITIONS = {
        "41": ("wont_fix", "Won't Do", "done"),
        "31": ("closed", "Done", "done"),
        "11": ("open", "To Do", "new"),
    }

    def settings(self):
        return {"jira": "APP", "url": self.url, "user": "lab@example.com"}

    def show(self, ticket):
        status = {
            "name": "To Do" if ticket.state == "open" else "Closed",
            "statusCategory": {"key": "new" if ticket.state == "open" else "done"},
        }
        resolution = {"closed": {"name": "Done"}, "wont_fix": {"name": "Won't Do"}}.get(ticket.state)
        return {"key": f"APP-{ticket.number}", "fields": {"status": status, "resolution": resolution}}

    def search(self, body):
        """The first page is empty, and only its token says that there is more."""
        if "nextPageToken" not in body:
            return 200, {"issues": [], "nextPageToken": "second"}
        label = re.search(r'labels = "([^"]+)"', body["jql"])[1]
        found = [self.show(ticket) for ticket in self.visible() if label in ticket.labels]
        return 200, {"issues": found if "fields" in body else [{"id": "1"} for _ in found]}

    def create(self, fields):
        texts = re.findall(r'"text": ""', json.dumps(fields["description"]))
        if (
            len(fields["summary"]) > 255
            or "\n" in fields["summary"]
            or " " in "".join(fields["labels"])
            or texts
            or fields["description"]["type"] != "doc"
        ):
            return 400, {"errorMessages": [], "errors": {"summary": "invalid"}}
        return 201, {"key": f"APP-{self.add(fields['summary'], fields['description'], fields['labels']).number}"}

    def answer(self, method, path, query, headers, body):
        if headers.get("Authorization") != "Basic " + base64.b64encode(f"lab@example.com:{TOKEN}".encode()).decode():
            return 401, "Client must be authenticated to access this resource."
        path = path.removeprefix("/rest/api/3")
        if path in ("/search/jql", "/issue"):
            return self.search(body) if path == "/search/jql" else self.create(body["fields"])
        found = re.fullmatch(r"/issue/APP-(\d+)(/comment|/transitions)?", path)
        if not found:
            return 410 if path == "/search" else 404, {"errorMessages": ["The requested API has been removed."]}
        ticket = self.tickets[int(found[1]) - 1]
        if found[2] == "/comment" and method == "POST":
            ticket.comments.append(json.dumps(body["body"]))
            return 201, {}
        if found[2] == "/comment":
            comments = ['"+1"'] * 4 + ticket.comments
            return 200, {
                "comments": [{"body": json.loads(text)} for text in comments[int(query["startAt"]) :][:PAGE]],
                "total": len(comments),
            }
        if found[2] and method == "POST":
            self.move(ticket, self.TRANSITIONS[body["transition"]["id"]][0])
            return 204, ""
        offered = [
            {"id": number, "name": name, "to": {"name": name, "statusCategory": {"key": category}}}
            for number, (state, name, category) in self.TRANSITIONS.items()
            if (state == "open") != (ticket.state == "open")
        ]
        return 200, {"transitions": offered} if found[2] else self.show(ticket)
