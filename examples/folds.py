"""Two calls that fail, and one that is right but does not say why."""

import numpy as np
import torch

samples = torch.arange(6)
a, b, c, d = samples.chunk(4)

labels = np.arange(9)
train, test = np.split(labels, 2)
head, middle, tail = np.split(labels, [1, 3])
