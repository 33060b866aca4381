"""The method of docs/method.md, written again with nothing shared: one plain forward pass for each text.

Reads one JSON request a line, {model, contexts: [...]}, and answers each with a line.
A context is {context, labelled}, a chat's {turns, labels}, or a chat written out as
{lead, context, question, labelled}. An encoder-decoder's is {context, answers}. Tokens are {ids}.
"""

import functools
import json
import sys

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import cached_file


@functools.lru_cache(maxsize=1)
def load(name, loader=AutoModelForCausalLM):
    return AutoTokenizer.from_pretrained(name), loader.from_pretrained(name, dtype=torch.float32)


@functools.lru_cache(maxsize=1)
def saved_tokenizer(name):
    """tokenizer.json itself, which AutoTokenizer may rebuild in another way."""
    file = cached_file(name, "tokenizer.json", _raise_exceptions_for_missing_entries=False)
    if not file:
        return None
    saved = Tokenizer.from_file(file)
    saved.no_truncation()
    saved.no_padding()
    return saved


def encode(name, tokenizer, text, as_text=True):
    """With `as_text`, special tokens in the text stay text."""
    saved = saved_tokenizer(name)
    if not saved:
        return tokenizer(text, add_special_tokens=False, split_special_tokens=as_text).input_ids
    saved.encode_special_tokens = as_text
    return saved.encode(text, add_special_tokens=False).ids


def token_logprobs(model, ids):
    for module in model.modules():
        # Where the CPU has it, bitsandbytes computes in bfloat16 unless told not to.
        module.support_avx512bf16_for_cpu = False
    with torch.no_grad():
        logits = model(torch.tensor([ids]), use_cache=False).logits[0, :-1]
    return logits.double().log_softmax(-1)[range(len(ids) - 1), ids[1:]]


def score(name, context, labelled):
    tokenizer, model = load(name)
    named = (tokenizer.bos_token_id, getattr(model.config, "bos_token_id", None), tokenizer.eos_token_id)
    start = next(token for token in named if token is not None)

    def logprobs(text):
        return token_logprobs(model, [start, *encode(name, tokenizer, text)])

    own = logprobs(context)
    labels = [(logprobs(text).sum() - own.sum()).item() for text in labelled]
    return {"perplexity": (-own.mean()).exp().item(), "tokens": len(own), "labels": labels}


def score_chat(name, turns, labels):
    tokenizer, model = load(name)
    messages = [{"role": ("user", "assistant")[at % 2], "content": turn} for at, turn in enumerate(turns)]
    question = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    asked = token_logprobs(model, encode(name, tokenizer, question, as_text=False))
    offsets = saved_tokenizer(name).encode(question, add_special_tokens=False).offsets
    begin = question.rindex(turns[-1])
    own = asked[[begin <= start < begin + len(turns[-1]) for start, _ in offsets[1:]]]
    answered = (encode(name, tokenizer, question + label, as_text=False) for label in labels)
    scores = [(token_logprobs(model, ids).sum() - asked.sum()).item() for ids in answered]
    return {"perplexity": (-own.mean()).exp().item(), "tokens": len(own), "labels": scores}


def score_written_chat(name, lead, context, question, labelled):
    tokenizer, model = load(name)

    def logprobs(text):
        ids = encode(name, tokenizer, text, as_text=False)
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

    def framed(text, side):
        """The text's tokens between the tokenizer's special ones, and where they begin and end."""
        bare, whole = (tokenizer(**{side: "a"}, add_special_tokens=add).input_ids for add in (False, True))
        begin = whole.index(bare[0])
        own = encode(name, tokenizer, text)
        if not saved_tokenizer(name):
            own = tokenizer(**{side: text}, add_special_tokens=False, split_special_tokens=True).input_ids
        return torch.tensor([whole[:begin] + own + whole[begin + len(bare) :]]), begin, begin + len(own)

    source, *_ = framed(context, "text")

    def total(answer):
        target, begin, end = framed(answer, "text_target")
        with torch.no_grad():
            logits = model(input_ids=source, labels=target).logits
        return logits.double().log_softmax(-1).gather(2, target[..., None])[0, begin:end].sum().item()

    return {"perplexity": None, "tokens": source.shape[1], "labels": [total(answer) for answer in answers]}


def score_ids(name, ids, source=None):
    """Each token after the first, and the top token in its place. An encoder reads `source`."""
    model = load(name, AutoModelForSeq2SeqLM)[1] if source else load(name)[1]
    read = torch.tensor([ids[:-1]])
    inputs = (
        {"input_ids": torch.tensor([source]), "decoder_input_ids": read} if source else {"input_ids": read}
    )
    with torch.no_grad():
        logits = model(**inputs, use_cache=False).logits[0]
    logprobs = logits.double().log_softmax(-1)[range(len(logits)), ids[1:]]
    return {"logprobs": logprobs.tolist(), "top": logits.argmax(-1).tolist()}


def scorer_of(context):
    if "ids" in context:
        return score_ids
    if "answers" in context:
        return score_answers
    return score_chat if "turns" in context else score_written_chat if "lead" in context else score


for line in sys.stdin:
    request = json.loads(line)
    scores = [scorer_of(c)(request["model"], **c) for c in request["contexts"]]
    print(json.dumps(scores), flush=True)
