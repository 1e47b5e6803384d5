"""A fused projection, ported from MLX. There `split(3)` gave three pieces."""

import torch
from torch import nn


class Attention(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.qkv = nn.Linear(width, 3 * width)
        self.gate = nn.Linear(width, 2 * width)

    def forward(self, x):
        q, k, v = self.qkv(x).split(3, dim=-1)
        gate, value = self.gate(x).chunk(2, dim=-1)
        return torch.softmax(q @ k.mT, dim=-1) @ v + gate.sigmoid() * value
