"""Loads saved models as a worker does, and runs one out of memory."""

import base64
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers as hf
from gpu_exact import mean_error
from gpu_models import DEVICE, copy_in, plain_scores, random_texts
from spellsweep_engine.failures import classify
from spellsweep_engine.rounding import FLOOR, ROUNDINGS
from spellsweep_engine.session import Session
from spellsweep_engine.tree import Tree
from tokenizers import ByteLevelBPETokenizer

VOCABULARY = 1000
TOKENS = {"vocab_size": VOCABULARY, "bos_token_id": 0, "eos_token_id": 0, "pad_token_id": 1}
SIZE = {
    **TOKENS,
    "hidden_size": 256,
    "intermediate_size": 512,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
GROUPED = {**SIZE, "num_key_value_heads": 2, "sliding_window": 96}
# Each takes another way through the engine.
CONFIGS = {
    "mixed precision": hf.GPTNeoXConfig(**SIZE),
    "a window and wide heads": hf.Gemma3TextConfig(**GROUPED, head_dim=256),
    "capped logits": hf.Gemma2Config(**GROUPED, head_dim=64),
    "attention sinks": hf.GptOssConfig(**GROUPED, num_local_experts=4, num_experts_per_tok=4),
    "latent attention": hf.DeepseekV3Config(**SIZE, num_key_value_heads=4),
    "a hybrid": hf.Lfm2Config(**SIZE, num_key_value_heads=2, layer_types=["conv", "full_attention"]),
    "an encoder-decoder": hf.T5Config(**TOKENS, num_layers=2, decoder_start_token_id=1),
}


def load(model: Any, folder: Path) -> tuple[Session, dict[str, Any]]:
    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator([__doc__], special_tokens=["<s>", "<pad>"], show_progress=False)
    special = {"bos_token": "<s>", "eos_token": "<s>", "pad_token": "<pad>"}
    hf.PreTrainedTokenizerFast(tokenizer_object=trained._tokenizer, **special).save_pretrained(folder)
    copy_in(model, torch.float16).save_pretrained(folder)
    session = Session(allow_remote_code=False, report_progress=lambda: None)
    return session, session.load(str(folder), "float16", model.num_parameters(), {})


def logprobs_of(reply: dict[str, Any]) -> torch.Tensor:
    return torch.frombuffer(bytearray(base64.b64decode(reply["logprobs"])), dtype=torch.float32)


def score_in_little_memory(session: Session, tree: Tree, path: str, size: int) -> tuple[torch.Tensor, int]:
    """Halves the passes as a worker does. On a GPU, a whole one gets half of the memory that it needs."""
    columns = [base64.b64encode(own.int().numpy().tobytes()).decode() for own in astuple(tree)[:5]]
    if DEVICE == "cpu":
        return logprobs_of(session.score(columns, path, size)), size
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_reserved()
    session.score(columns, path, size)
    allowed = (before + torch.cuda.max_memory_allocated()) / 2
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        while True:
            try:
                return logprobs_of(session.score(columns, path, size)), size
            except Exception as error:
                if classify(error)["kind"] != "memory" or size == 1:
                    raise
                size //= 2
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def causal(model: Any, session: Session, loaded: dict[str, Any], small: bool) -> dict[str, Any]:
    size, texts = 256 if small else loaded["passTokens"], random_texts(3 if small else 40, 200, VOCABULARY)
    for window in (0, *loaded["windows"]):
        options = {"longest": 2048, "window": window, "first_path": "tree", "pass_tokens": size}
        verdict = session.probe(sentence=[0, *texts[0][:40]], **options)
    tree, edges = Tree.of(texts)
    found, halved = score_in_little_memory(session, tree, verdict["path"], size)
    plain = torch.cat([plain_scores(model, text) for text in texts])
    error = mean_error(found[[edge for own in edges for edge in own]], plain)
    mixed = "forward" in vars(session.scorer.model)
    return {"probe": verdict, "mixed": mixed, "error": error, "passTokens": size, "inLittleMemory": halved}


def encoder_decoder(model: Any, session: Session, loaded: dict[str, Any], _small: bool) -> dict[str, Any]:
    size, (answer,) = loaded["passTokens"], random_texts(1, 12, VOCABULARY)
    contexts = [random_texts(1, length, VOCABULARY)[0] for length in (9, 60)]
    verdict = session.probe_answers(contexts=contexts, answer=answer, pass_tokens=size)
    found = logprobs_of(session.score_answers(contexts, [[answer]] * len(contexts), size))
    labels = torch.tensor([answer], device=DEVICE)
    outputs = (model(torch.tensor([context], device=DEVICE), labels=labels) for context in contexts)
    plain = [output.logits[0].log_softmax(dim=-1)[range(len(answer)), answer] for output in outputs]
    return {"probe": verdict, "error": mean_error(found, torch.cat(plain).cpu())}


def sessions(name: str, small: bool) -> Iterator[dict[str, Any]]:
    config = CONFIGS[name]
    loader = hf.AutoModelForSeq2SeqLM if config.is_encoder_decoder else hf.AutoModelForCausalLM
    model = loader.from_config(config, attn_implementation="eager").eval().to(DEVICE)
    for key, weight in model.named_parameters():
        if key.endswith("query_key_value.bias"):
            # Pythia's keys have such an offset. It changes no score, but makes half precision round.
            weight.view(config.num_attention_heads, 3, -1)[:, 1, 16:] = 2000
        weight.data = weight.data.half().float()
    with TemporaryDirectory() as folder:
        session, loaded = load(model, Path(folder))
        found = (encoder_decoder if config.is_encoder_decoder else causal)(model, session, loaded, small)
    right = found["error"] <= ROUNDINGS * (found["probe"]["rounding"] or 0) + FLOOR
    yield {"right": right, **found, "warnings": loaded["warnings"]}
