"""A loopback server that answers as the search services document, and records what it is asked."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import requests

from tagger.counts.engines import open_engine
from tagger.settings import EngineSettings
from tagger.terms.rules import TermRules

RULES = TermRules(language="en")
KEY = "k3y/for+tests"
DOCUMENTS = [
    "ice cream on the beach is a joy",
    "cream on ice",
    "a storm on the beach brings fear",
    "ice cream and joy",
    "storm and fear",
    "storm over london",
    *["mozart and beethoven in london"] * 2,
    *["london"] * 6,
    *["the internet"] * 4,
    "the internet in london",
    "nothing",
]


class Request(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), body)
        self.server.requests.append(request)
        reply = self.server.script.pop(0) if self.server.script else self.server.respond(request)
        if reply is None:
            return  # hangs up
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(OSError):
            self.send_response(reply.status)
            for header in (("Content-Length", len(data)), *reply.headers):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@contextmanager
def serving(respond):
    """Replies come from the list `script` while it lasts, and then from `respond`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script, server.respond = [], [], respond
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def public_services(request):
    """MediaWiki, Flickr and SerpApi over DOCUMENTS."""
    params = request.params
    if params.get("meta") == "siteinfo":
        return {"query": {"statistics": {"pages": 90, "articles": len(DOCUMENTS), "images": 40}}}
    if "srsearch" in params:
        return {"query": {"searchinfo": {"totalhits": hits(params["srsearch"])}, "search": []}}
    if "tags" in params:
        total = sum(all(tag in d.replace(" ", "") for tag in params["tags"].split(",")) for d in DOCUMENTS)
        return {"photos": {"page": 1, "total": str(total), "photo": []}, "stat": "ok"}
    total = hits(params["p" if params["engine"] == "yahoo" else "q"])
    if not total:
        return serpapi({"organic_results_state": "Fully empty"}, error="No results for this query.")
    return serpapi({"organic_results_state": "Results for exact spelling", "total_results": total})


def serpapi(information, **rest):
    return {"search_metadata": {"status": "Success"}, "search_information": information, **rest}


def hits(query):
    phrases = re.findall('"([^"]+)"', query)
    return sum(all(f" {phrase} " in f" {document} " for phrase in phrases) for document in DOCUMENTS)


def forwarding_to(url):
    def forward(request):
        headers = {"Content-Type": request.headers.get("Content-Type")}
        reply = requests.request(request.method, url + request.target, data=request.body, headers=headers)
        return Reply(reply.content, reply.status_code)

    return forward


def spec_of(engine, server):
    if engine == "mediawiki":
        return f"mediawiki:{server.url}/w/api.php,rate=1000"
    return f"{engine},url={server.url},rate=1000"


def source_of(spec, **settings):
    return open_engine(spec, EngineSettings(**settings), RULES)


def dense(pooled):
    """Pooled counts as a list for each term."""
    shape = len(pooled.of_terms), len(pooled.of_groups)
    return pooled.at(*np.indices(shape).reshape(2, -1)).reshape(shape).tolist()
