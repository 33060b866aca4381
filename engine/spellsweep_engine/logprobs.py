"""Log-probabilities of chosen tokens, in float32 whatever the model's dtype."""

import torch

# Logits normalised at a time: what stays in a CPU's cache, and what keeps a GPU busy.
CPU_SLICE = 1 << 19
GPU_SLICE = 1 << 26


def chosen_logprobs(logits: torch.Tensor, rows: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
    at_once = max(1, (CPU_SLICE if logits.is_cpu else GPU_SLICE) // logits.shape[1])
    totals = torch.cat([part.float().logsumexp(dim=1) for part in logits.split(at_once)])
    rows, tokens = rows.to(logits.device), tokens.to(logits.device)
    return logits[rows, tokens].float() - totals[rows]
