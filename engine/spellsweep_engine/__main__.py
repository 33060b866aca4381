"""Answers JSON requests, one a line, until standard input closes."""

import gc
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .failures import classify
from .session import Session

# These have a thread of their own, so that the next tree is prepared while the model works on this one.
TOKENIZER_OPERATIONS = {"tokenize", "cut_points", "chat_layout"}


def main() -> None:
    # At the usual threshold, collecting takes a fifth of the time that torch and transformers need to load.
    gc.set_threshold(200_000)
    # Libraries print; only replies may reach the owner's end of the pipe.
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    writing = threading.Lock()

    def send(message: dict[str, Any]) -> None:
        line = json.dumps(message) + "\n"
        with writing:
            replies.write(line)
            replies.flush()

    def answer(request: dict[str, Any]) -> None:
        try:
            send({"id": request["id"], "result": getattr(session, request["op"])(**request["args"])})
        except Exception as error:
            send({"id": request["id"], "error": classify(error)})

    session = Session(allow_remote_code="--allow-remote-code" in sys.argv, report_progress=lambda: send({}))
    model_thread, tokenizer_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        (tokenizer_thread if request["op"] in TOKENIZER_OPERATIONS else model_thread).submit(answer, request)


try:
    main()
finally:
    # The owner is gone, however it ended. Leave at once, even in the middle of a pass.
    os._exit(0)
