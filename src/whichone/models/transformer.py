"""The pre-norm encoder that SigLIP's towers and OWL-ViT's image tower share."""

from collections.abc import Callable

from tqdm import trange

from whichone.base.arrays import Floats
from whichone.models.graph import Graph

Linear = Callable[[str, Floats, Floats], str]


def encoder_layers(
    graph: Graph,
    x: str,
    prefix: str,
    *,
    activation: Callable[[str], str],
    epsilon: float,
    linear: Linear,
    attention_bias: str = "",
    layers: int = 12,
    heads: int = 12,
    fine_layers: int = 0,
) -> str:
    """Append the layers `{prefix}.0` onwards to (batch, tokens, width) states, the first `fine_layers` blockwise."""
    for index in trange(layers, desc=prefix.split(".encoder")[0], unit="layer", leave=False, disable=None):
        layer = f"{prefix}.{index}"
        project: Linear = graph.linear_blockwise if index < fine_layers else linear
        projections = graph.parameters(*(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
        packed = project(graph.layer_norm(x, f"{layer}.layer_norm1", epsilon), *projections)
        attended = graph.attention(packed, heads, attention_bias)
        x = graph.op("Add", x, project(attended, *graph.parameters(f"{layer}.self_attn.out_proj")))
        hidden = project(graph.layer_norm(x, f"{layer}.layer_norm2", epsilon), *graph.parameters(f"{layer}.mlp.fc1"))
        # A few tokens carry huge values here, which would leave the others no precision under one scale.
        x = graph.op("Add", x, graph.linear_blockwise(activation(hidden), *graph.parameters(f"{layer}.mlp.fc2")))
    return x
