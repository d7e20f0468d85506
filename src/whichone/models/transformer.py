"""The pre-norm encoder that the towers of SigLIP and OWL-ViT share."""

from collections.abc import Callable
from functools import partial

from tqdm import trange

from whichone.models.graph import ACTIVATED_ZERO, Graph

LAYERS = 12


def encoder_layers(
    graph: Graph,
    x: str,
    prefix: str,
    *,
    attention: Callable[[str], str],
    activation: Callable[[str], str],
    epsilon: float,
    fine_layers: int = 0,
) -> str:
    """Append the layers `{prefix}.0` onwards to (batch, tokens, width) states.

    Args:
        attention: over packed queries, keys and values. It is called for each layer in turn.
        fine_layers: so many of the first end in full precision, since most of the rounding error arises there.
    """
    for index in trange(LAYERS, desc=prefix.split(".encoder")[0], unit="layer", leave=False, disable=None):
        layer = f"{prefix}.{index}"
        projections = graph.parameters(*(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
        attended = attention(graph.dense(graph.layer_norm(x, f"{layer}.layer_norm1", epsilon), *projections))
        x = graph.op("Add", x, graph.dense(attended, *graph.parameters(f"{layer}.self_attn.out_proj")))
        hidden = graph.layer_norm(x, f"{layer}.layer_norm2", epsilon)
        hidden = activation(graph.dense(hidden, *graph.parameters(f"{layer}.mlp.fc1")))
        narrow = graph.linear if index < fine_layers else partial(graph.dense, zero=ACTIVATED_ZERO)
        x = graph.op("Add", x, narrow(hidden, *graph.parameters(f"{layer}.mlp.fc2")))
    return x
