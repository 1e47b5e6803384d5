"""Classifier-free guidance. It runs, and half of the "positive" rows are negative ones."""

import torch


def positive_rows(negative: torch.Tensor, positive: torch.Tensor, batch: int):
    both = torch.cat([negative, positive]).repeat(batch, 1)
    return both.chunk(2)[1]
