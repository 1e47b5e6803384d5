"""Print how far transformers' and mlx-lm's model differ on small seeded weights."""

import importlib
import sys

import mlx.core as mx
import numpy as np
import torch
import transformers

COMMON = {"vocab_size": 50, "num_hidden_layers": 2, "hidden_size": 48}
# The settings that both sides take, then mlx-lm's own.
SETTINGS = {
    "gpt2": (
        {"vocab_size": 50, "n_embd": 48, "n_head": 4, "n_layer": 2, "n_positions": 32},
        {"n_ctx": 32, "layer_norm_epsilon": 1e-5},
    ),
    "gpt_neox": (
        COMMON | {"num_attention_heads": 4, "max_position_embeddings": 32, "layer_norm_eps": 1e-5},
        {"rotary_emb_base": 10000, "rotary_pct": 0.5},
    ),
    "phi3": (
        COMMON | {"num_attention_heads": 4, "num_key_value_heads": 2, "intermediate_size": 40},
        {"rms_norm_eps": 1e-5},
    ),
    "mamba": (
        COMMON | {"state_size": 6, "conv_kernel": 3, "time_step_rank": 4, "use_bias": False},
        {"intermediate_size": 96, "use_conv_bias": True},
    ),
    "mamba2": (
        COMMON
        | {"num_heads": 12, "head_dim": 8, "state_size": 6, "conv_kernel": 3, "n_groups": 1}
        | {"use_bias": False, "use_conv_bias": True, "tie_word_embeddings": False}
        | {"layer_norm_epsilon": 1e-5, "time_step_limit": (0.0, 1e4), "time_step_rank": 4},
        {"intermediate_size": 96},
    ),
}
NEOX = {
    "intermediate_size": 192,
    "hidden_act": "gelu_new",
    "rope_parameters": {"rope_type": "default", "rope_theta": 10000, "partial_rotary_factor": 0.5},
}


def build_original(name: str) -> torch.nn.Module:
    settings = SETTINGS[name][0] | (NEOX if name == "gpt_neox" else {})
    tokens = dict.fromkeys(("bos_token_id", "eos_token_id", "pad_token_id"))
    config = transformers.AutoConfig.for_model(name, **settings, **tokens)
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    for weight in model.parameters():
        # The default weights are so small that a wrong cut would hardly show.
        weight.data.add_(torch.randn_like(weight), alpha=0.15)
    return model


def build_port(name: str, original: torch.nn.Module):
    module = importlib.import_module(f"mlx_lm.models.{name}")
    shared, own = SETTINGS[name]
    model = module.Model(module.ModelArgs(model_type=name, **shared, **own))
    weights = {
        key.removeprefix("transformer."): mx.array(value.numpy())
        for key, value in original.state_dict().items()
        if key != "lm_head.weight" or not original.config.tie_word_embeddings
    }
    if name == "gpt_neox" and "lm_head.weight" in weights:
        weights["embed_out.weight"] = weights.pop("lm_head.weight")
    model.load_weights(list(getattr(model, "sanitize", dict)(weights).items()))
    return model


def main(name: str) -> None:
    original = build_original(name)
    tokens = np.random.default_rng(0).integers(50, size=(2, 7))
    with torch.no_grad():
        wanted = original(torch.from_numpy(tokens)).logits.numpy()
    got = np.array(build_port(name, original)(mx.array(tokens)))
    print("largest difference:", abs(wanted - got).max())


if __name__ == "__main__":
    main(sys.argv[1])
