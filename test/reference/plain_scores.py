"""The method of docs/method.md, written again with nothing shared: one plain forward pass for each text.

Reads one JSON request a line, {model, contexts: [{context, labelled}]}, and answers each with a line.
"""

import functools
import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


@functools.lru_cache(maxsize=1)
def load(name):
    return AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(
        name, dtype=torch.float32
    )


def token_logprobs(model, ids):
    with torch.no_grad():
        logits = model(torch.tensor([ids])).logits[0, :-1]
    return logits.double().log_softmax(-1)[range(len(ids) - 1), ids[1:]]


def score(name, context, labelled):
    tokenizer, model = load(name)
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id

    def logprobs(text):
        ids = tokenizer(text, add_special_tokens=False, split_special_tokens=True).input_ids
        return token_logprobs(model, [start, *ids])

    own = logprobs(context)
    labels = [(logprobs(text).sum() - own.sum()).item() for text in labelled]
    return {"perplexity": (-own.mean()).exp().item(), "tokens": len(own), "labels": labels}


for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps([score(request["model"], **texts) for texts in request["contexts"]]), flush=True)
