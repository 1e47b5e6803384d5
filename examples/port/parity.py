"""Exits with 0 if the JAX port gives the numbers of the PyTorch original."""

import sys

import numpy as np
import torch
from new.model import block
from old.model import Block

torch.manual_seed(0)
original, x = Block(8).requires_grad_(False), torch.randn(5, 8)
weights = {name: layer.weight.numpy().T for name, layer in original.named_children()}
sys.exit(not np.allclose(original(x), block(weights, x.numpy()), atol=1e-5))
