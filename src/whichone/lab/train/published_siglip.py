"""SigLIP as its publisher gives it, in transformers."""

from dataclasses import replace
from typing import Any

import transformers

from whichone.models import Models
from whichone.models.siglip import CHECKPOINT


def published_siglip(models: Models, **options: Any) -> transformers.SiglipModel:
    folder = models.source(replace(CHECKPOINT, files=(*CHECKPOINT.files, "config.json")))
    transformers.logging.set_verbosity_error()  # It warns of token ids that SigLIP never uses.
    return transformers.SiglipModel.from_pretrained(folder, **options)
