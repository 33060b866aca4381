"""Answers JSON requests, one a line, until standard input closes."""

import gc
import json
import os
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .failures import classify
from .session import Session

# These have a thread of their own, so that the next tree is prepared while the model works on this one.
TOKENIZER_OPERATIONS = {
    "tokenize",
    "tokenize_sides",
    "decode",
    "unwritable",
    "formerly",
    "cut_points",
    "render_chats",
    "alias_special_tokens",
}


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
        # Not only Exception: a panic in Rust or a sys.exit in a model's code must be answered too.
        except BaseException as error:
            send({"id": request["id"], "error": classify(error)})

    session = Session(allow_remote_code="--allow-remote-code" in sys.argv, report_progress=lambda: send({}))
    model_thread, tokenizer_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        (tokenizer_thread if request["op"] in TOKENIZER_OPERATIONS else model_thread).submit(answer, request)


# os._exit leaves at once, even in the middle of a pass.
try:
    main()
except BaseException:
    try:
        traceback.print_exc()
    finally:
        os._exit(1)
os._exit(0)
