import jax
import jax.numpy as jnp


@jax.jit
def block(weights, x):
    query, key, value = jnp.split(x @ weights["qkv"], 3, axis=-1)
    x = x + jax.nn.softmax(query @ key.T) @ value
    up, gate = jnp.split(x @ weights["up"], 2, axis=-1)
    return jax.nn.silu(gate) * up
