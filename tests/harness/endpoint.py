"""A stand-in for a model's endpoint."""

import contextlib
import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.harness.policies import first_listed


def completion(content, finish_reason="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": usage})


def in_full(status, body):
    """Add to an answer the keys that the makers' SDKs expect."""
    answer = json.loads(body)
    for choice in answer.get("choices", ()):
        choice["index"], choice["message"]["role"] = 0, "assistant"
        answer |= {"id": "1", "object": "chat.completion", "created": 1, "model": "m"}
        answer["usage"] = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}
    return status, json.dumps(answer)


def stream(*events):
    """Server-sent events, in chunks that split them anywhere."""
    text = "".join(f"data: {each if each == '[DONE]' else json.dumps(each)}\n\n" for each in events)
    body = f": keep-alive\n\n{text}".encode()
    chunks = [body[at : at + 7] for at in range(0, len(body), 7)]
    return 200, chunks, {"content-type": "text/event-stream"}


def thoughtful(request):
    move = first_listed(request["messages"][-1]["content"])
    return completion(f"<think>Not [99].</think>I choose {move}")


def with_context(tokens, *, counts=True):
    """Answer as a server that keeps only the end of a prompt. A token is two characters."""

    def answer(request):
        seen = "".join(message["content"] for message in request["messages"])[-2 * tokens :]
        code_word = re.search(r"code word is (\w+)", seen)
        usage = {"prompt_tokens": len(seen) // 2, "completion_tokens": 4} if counts else None
        return completion(code_word[1] if code_word else first_listed(seen), usage=usage)

    return answer


class Endpoint(ThreadingHTTPServer):
    """`answer(request)` gives a status, a body (text, or chunks of bytes) and maybe headers."""

    request_queue_size = 256

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}/v1"
        self.connections = []
        self.answer = thoughtful
        self.requests = []
        self.paths = []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
        for connection in self.connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RD)  # An answer on its way still goes out.


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.append(self.connection)
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request["headers"] = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(request)
        self.server.paths.append(self.path)
        status, body, *headers = self.server.answer(request)
        headers = {"content-type": "application/json", **dict(*headers)}
        if isinstance(body, str) and "content-length" not in headers:
            headers["content-length"] = len(body.encode())
        else:
            headers["connection"] = "close"
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body.encode()] if isinstance(body, str) else body:
            self.wfile.write(chunk)

    def log_message(self, *args):
        pass
