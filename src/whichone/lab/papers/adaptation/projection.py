"""Figure 7: t-SNE projections of both domains, as the encoder learns."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from whichone.lab.papers.model.networks import Encoder
from whichone.lab.papers.training.adaptation_methods import Crops

_SIMULATED_SHOWN = 400


def projections(encoders: Mapping[int, Encoder], sim: Crops, real: Crops) -> Figure:
    """A panel for each step in `encoders`."""
    shown = Crops(sim.features[:_SIMULATED_SHOWN], sim.names[:_SIMULATED_SHOWN]) + real
    names, is_real = np.array(shown.names), np.arange(len(shown.names)) >= len(shown.names) - len(real.names)
    figure = Figure(figsize=(3.6 * len(encoders), 4), layout="constrained")
    panels = figure.subplots(1, len(encoders), squeeze=False)[0]
    for panel, (step, encoder) in zip(panels, encoders.items(), strict=True):
        points = TSNE(perplexity=min(30, len(names) / 4), random_state=0).fit_transform(encoder(shown.features))
        for index, name in enumerate(np.unique(names)):
            panel.scatter(*points[(names == name) & ~is_real].T, s=12, c=f"C{index}", alpha=0.35, lw=0, label=name)
            panel.scatter(*points[(names == name) & is_real].T, s=26, c=f"C{index}", marker="^", ec="black", lw=0.5)
        panel.set(title=f"step {step}", xticks=[], yticks=[])
    figure.suptitle("DIRL's embeddings: simulated crops (dots) and held-out real ones (triangles)")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False, markerscale=2
    )
    return figure
