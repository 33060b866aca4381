"""The method of docs/method.md, written again with nothing shared: one plain forward pass for each text.

Reads one JSON request a line, {model, contexts: [...]}, and answers each with a line.
A context is {context, labelled}, a chat's {turns, labels}, or a chat written out as
{lead, context, question, labelled}. An encoder-decoder's is {context, answers}.
"""

import functools
import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer


@functools.lru_cache(maxsize=1)
def load(name, loader=AutoModelForCausalLM):
    return AutoTokenizer.from_pretrained(name), loader.from_pretrained(name, dtype=torch.float32)


def token_logprobs(model, ids):
    for module in model.modules():
        # Where the CPU has it, bitsandbytes computes in bfloat16 unless told not to.
        module.support_avx512bf16_for_cpu = False
    with torch.no_grad():
        logits = model(torch.tensor([ids]), use_cache=False).logits[0, :-1]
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


def score_chat(name, turns, labels):
    tokenizer, model = load(name)
    messages = [{"role": ("user", "assistant")[at % 2], "content": turn} for at, turn in enumerate(turns)]
    question = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    encoded = tokenizer(question, add_special_tokens=False, return_offsets_mapping=True)
    asked = token_logprobs(model, encoded.input_ids)
    begin = question.rindex(turns[-1])
    own = asked[[begin <= start < begin + len(turns[-1]) for start, _ in encoded.offset_mapping[1:]]]
    answered = (tokenizer(question + label, add_special_tokens=False).input_ids for label in labels)
    scores = [(token_logprobs(model, ids).sum() - asked.sum()).item() for ids in answered]
    return {"perplexity": (-own.mean()).exp().item(), "tokens": len(own), "labels": scores}


def score_written_chat(name, lead, context, question, labelled):
    tokenizer, model = load(name)

    def logprobs(text):
        ids = tokenizer(text, add_special_tokens=False).input_ids
        opened = ids[0] in tokenizer.added_tokens_decoder
        return token_logprobs(model, ids if opened else [tokenizer.bos_token_id, *ids])

    before, through, asked = logprobs(lead), logprobs(context), logprobs(question)
    tokens = len(through) - len(before)
    scores = [(logprobs(text).sum() - asked.sum()).item() for text in labelled]
    perplexity = ((before.sum() - through.sum()) / tokens).exp().item()
    return {"perplexity": perplexity, "tokens": tokens, "labels": scores}


def score_answers(name, context, answers):
    """Each answer goes in as a training target would, and its special tokens are then left out of the sum."""
    tokenizer, model = load(name, AutoModelForSeq2SeqLM)
    source = tokenizer(context, split_special_tokens=True, return_tensors="pt").input_ids

    def total(answer):
        target = tokenizer(text_target=answer, return_special_tokens_mask=True, return_tensors="pt")
        with torch.no_grad():
            logits = model(input_ids=source, labels=target.input_ids).logits
        logprobs = logits.double().log_softmax(-1).gather(2, target.input_ids[..., None])[..., 0]
        return logprobs[target.special_tokens_mask == 0].sum().item()

    return {"perplexity": None, "tokens": source.shape[1], "labels": [total(answer) for answer in answers]}


def scorer_of(context):
    if "answers" in context:
        return score_answers
    return score_chat if "turns" in context else score_written_chat if "lead" in context else score


for line in sys.stdin:
    request = json.loads(line)
    scores = [scorer_of(c)(request["model"], **c) for c in request["contexts"]]
    print(json.dumps(scores), flush=True)
