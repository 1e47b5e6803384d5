"""Small models with seeded random weights. `real_models.py` runs this on each copy of a package."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

Suite = Iterator[tuple[str, Callable[[], list[Any]]]]
SMALL = {"vocab_size": 64, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
GATED = SMALL | {"intermediate_size": 48, "num_key_value_heads": 4, "pad_token_id": 0}
ARCHITECTURES: dict[str, dict[str, Any]] = {
    "gpt2": SMALL,
    "openai-gpt": SMALL,
    "gpt_bigcode": SMALL,
    "gpt_neox": SMALL | {"intermediate_size": 48},
    "codegen": SMALL | {"rotary_dim": 4},
    "mpt": SMALL,
    "phi3": GATED,
    "glm": GATED | {"head_dim": 8},
    "mixtral": GATED | {"num_local_experts": 2},
    "mamba": {"vocab_size": 64, "hidden_size": 32, "num_hidden_layers": 2, "state_size": 4},
    "mamba2": {
        "vocab_size": 64,
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_heads": 8,
        "head_dim": 8,
        "state_size": 4,
        "n_groups": 2,
        "chunk_size": 4,
    },
    "deepseek_v3": GATED
    | {
        "moe_intermediate_size": 16,
        "n_routed_experts": 4,
        "num_experts_per_tok": 2,
        "n_group": 1,
        "topk_group": 1,
        "first_k_dense_replace": 1,
    }
    | {
        "kv_lora_rank": 8,
        "q_lora_rank": 8,
        "qk_rope_head_dim": 4,
        "qk_nope_head_dim": 4,
        "v_head_dim": 8,
    },
}


def transformers_suite() -> Suite:
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    def run(name: str) -> list[Any]:
        torch.manual_seed(0)
        model = AutoModelForCausalLM.from_config(AutoConfig.for_model(name, **ARCHITECTURES[name]))
        logits = model.eval()(torch.randint(1, 64, (2, 8)), use_cache=False).logits
        logits.square().sum().backward()
        return [logits.detach(), *(p.grad for p in model.parameters() if p.grad is not None)]

    torch.set_num_threads(1)
    return ((name, partial(run, name)) for name in ARCHITECTURES)


def kornia_suite() -> Suite:
    import kornia
    import kornia.models.yunet
    import torch

    def run(function: Callable[[Any], Any], *shape: int) -> list[Any]:
        torch.manual_seed(0)
        x = torch.rand(shape, requires_grad=True)
        (y := function(x)).square().sum().backward()
        return [y.detach(), x.grad]

    def shear(center: Any) -> Any:
        return kornia.geometry.get_shear_matrix2d(center, torch.rand(2), torch.rand(2))

    yield "get_shear_matrix2d", partial(run, shear, 2, 2)
    yield (
        "YuNet",
        partial(run, lambda x: kornia.models.yunet.YuNet("test", False)(x)["loc"], 2, 3, 64, 64),
    )
    yield "rgb_to_rgba", partial(run, lambda x: kornia.color.rgb_to_rgba(x, 1.0), 2, 3, 6, 6)


def keras_suite() -> Suite:
    import keras

    def run(layer: str) -> list[Any]:
        keras.utils.set_random_seed(0)
        x = np.random.default_rng(0).normal(size=(4, 5, 3)).astype("float32")
        cell = getattr(keras.layers, f"{layer}Cell")(6)
        model = keras.Sequential(
            [
                keras.Input((5, 3)),
                getattr(keras.layers, layer)(6, return_sequences=True),
                keras.layers.RNN(cell),
            ]
        )
        # One step of plain SGD moves each weight by exactly its gradient.
        model.compile(keras.optimizers.SGD(1.0), "mse")
        output = model.predict_on_batch(x)
        model.train_on_batch(x, np.ones((4, 6), "float32"))
        return [output, *model.get_weights()]

    return ((layer, partial(run, layer)) for layer in ("LSTM", "GRU"))


def mlx_lm_suite() -> Suite:
    import mlx.core as mx
    from mlx import nn, utils
    from mlx_lm.models import phi3

    def run() -> list[Any]:
        mx.random.seed(0)
        sizes = SMALL | {"intermediate_size": 48, "rms_norm_eps": 1e-5}
        model = phi3.Model(phi3.ModelArgs(model_type="phi3", **sizes))
        tokens = mx.random.randint(0, 64, (2, 8))
        _, gradients = nn.value_and_grad(model, lambda: model(tokens).square().sum())()
        return [model(tokens), *(value for _, value in utils.tree_flatten(gradients))]

    yield "phi3", run


def observe(run: Callable[[], list[Any]], rows: dict[str, list[int]]) -> tuple[str, int]:
    """A digest of the results' bytes, and the number of rewritten calls that ran."""
    ran = set()

    def trace(frame: Any, event: str, _: Any) -> Any:
        watched = rows.get(frame.f_code.co_filename)
        if watched and event == "line" and frame.f_lineno in watched:
            ran.add((frame.f_code.co_filename, frame.f_lineno))
        return trace if watched else None

    sys.settrace(trace)
    arrays = [np.asarray(result) for result in run()]
    sys.settrace(None)
    assert len(arrays) > 1 and all(np.isfinite(array).all() for array in arrays)
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest(), len(ran)


if __name__ == "__main__":
    rewritten = json.loads(Path(sys.argv[2]).read_text())
    print(
        json.dumps(
            [(name, observe(run, rewritten)) for name, run in globals()[f"{sys.argv[1]}_suite"]()]
        )
    )
