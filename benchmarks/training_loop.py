"""A small training loop, with and without the recorder's stand-ins. `recording.py` runs this.

Both sides take turns in one process, because two processes differ by more than the recorder costs.
"""

import json
import statistics
import time
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

WIDTH, HEADS = 64, 4
PATCHED = [(torch.Tensor, "chunk"), (torch.Tensor, "split"), (np, "split")]
STAND_INS = [getattr(holder, name) for holder, name in PATCHED]


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.up = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, 4 * WIDTH)
        self.down = nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        heads = (p.unflatten(-1, (HEADS, -1)).transpose(1, 2) for p in self.qkv(x).split(WIDTH, -1))
        x = x + nn.functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        value, gate = self.up(x).chunk(2, dim=-1)
        return x + self.down(value * gate.sigmoid())


def compared(work: Callable[[], object], repeats: int) -> list[float]:
    """The median seconds, plain and recorded."""
    sides: list[list[float]] = [[], []]
    for turn in range(600):
        for (holder, name), stand_in in zip(PATCHED, STAND_INS, strict=True):
            setattr(holder, name, stand_in if turn % 2 else stand_in.__wrapped__)
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        sides[turn % 2].append((time.perf_counter() - start) / repeats)
    return [statistics.median(side) for side in sides]


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model, x, array = nn.Sequential(Block(), Block()), torch.rand(8, 16, WIDTH), np.ones(8)
    optimizer = torch.optim.SGD(model.parameters(), 1e-3)

    def step() -> None:
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step()

    times = {
        "a training step with 4 splits": compared(step, 2),
        "`x.chunk(2)`": compared(lambda: x.chunk(2), 100),
        "`np.split(x, 2)`": compared(lambda: np.split(array, 2), 100),
    }
    print(json.dumps(times))


if __name__ == "__main__":
    main()
