"""Stand-ins for a chat endpoint and DeepL. They follow the published protocols, or misbehave on demand."""

import json
from collections import deque
from http.server import BaseHTTPRequestHandler
from threading import Event

from tests.support.loopback import Loopback

CHAT_KEY, DEEPL_KEY = "sk-chat-0123456789", "deepl-0123456789:fx"
# In `StandIn.script`: the request gets no answer, or its connection is closed.
SILENCE, HANG_UP = "silence", "hang up"


class EngineHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        engine = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        engine.requests.append(request)
        engine.on_request()
        if self.path != engine.path:
            self.answer(404, {"message": "Not found"})
        elif self.headers["Authorization"] != engine.authorization:
            self.answer(*engine.refusal(self.headers["Authorization"]))
        elif not engine.script:
            self.answer(*engine.respond(request))
        elif (scripted := engine.script.popleft()) == SILENCE:
            engine.closed.wait()
        elif scripted != HANG_UP:
            self.answer(*scripted)

    def answer(self, status, body, headers=()):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **dict(headers)}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class StandIn(Loopback):
    """Attributes:
    script: Answers to give first, each (status, body) or (status, body, headers).
    knows: Translations. Any other term gets a made-up one.
    """

    def __init__(self):
        self.requests, self.script, self.knows, self.billed = [], deque(), {}, 0
        self.closed, self.on_request = Event(), lambda: None
        super().__init__(EngineHandler)

    def translation(self, term):
        return self.knows.get(term, f"{term[::-1]} traduit")

    def server_close(self):
        self.closed.set()
        super().server_close()


class ChatStandIn(StandIn):
    path, authorization = "/v1/chat/completions", f"Bearer {CHAT_KEY}"

    @property
    def terms(self):
        return [term_in(request) for request in self.requests]

    def refusal(self, key):
        return 401, chat_error(f"Incorrect API key provided: {key}", code="invalid_api_key")

    def respond(self, request):
        tokens = sum(len(message["content"]) for message in request["messages"]) // 4 + 5
        self.billed += tokens
        return 200, completion(self.translation(term_in(request)), tokens=tokens)


class DeepLStandIn(StandIn):
    path, authorization = "/v2/translate", f"DeepL-Auth-Key {DEEPL_KEY}"

    @property
    def terms(self):
        return [term for request in self.requests for term in request["text"]]

    def refusal(self, key):
        return 403, {"message": "Forbidden"}

    def respond(self, request):
        if len(request["text"]) > 50:
            return 400, {"message": "Too many texts."}
        self.billed += sum(map(len, request["text"]))
        return 200, {
            "translations": [
                {"detected_source_language": "EN", "text": self.translation(t), "billed_characters": len(t)}
                for t in request["text"]
            ]
        }


def term_in(request):
    return request["messages"][-1]["content"].rpartition("Term: ")[2]


def completion(content, finish_reason="stop", tokens=30, refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "small",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": tokens - 5, "completion_tokens": 5, "total_tokens": tokens},
    }


def chat_error(message, code=None, param=None):
    return {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}
