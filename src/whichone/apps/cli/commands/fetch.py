"""`whichone fetch`."""

import typer

app = typer.Typer()


@app.command()
def fetch() -> None:
    """Download and prepare all pretrained models, so that no later command needs a network."""
    from whichone.models import Models
    from whichone.models.encoder import DEFAULT_ENCODER
    from whichone.models.minilm import MiniLM
    from whichone.models.mobilenet import MobileNet
    from whichone.models.owlvit import OwlViT

    models = Models()
    for network in (MiniLM, DEFAULT_ENCODER, OwlViT, MobileNet):
        models.get(network)
    typer.echo(f"The models are ready in {models.cache}")
