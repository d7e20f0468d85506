"""SigLIP 2 in stock transformers and full precision, which stands in for the paper's CLIP and ALBEF."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from transformers import AutoImageProcessor, PreTrainedTokenizerFast

from whichone.base.arrays import Floats, Pixels, unit
from whichone.lab.train.published_siglip import published_siglip
from whichone.models import Models
from whichone.models.siglip import CHECKPOINT
from whichone.models.siglip_text import TEXT_TOKENS

_STOCK_FILES = ("config.json", "preprocessor_config.json")


class StockSigLIP:
    def __init__(self, models: Models) -> None:
        folder = models.source(replace(CHECKPOINT, files=CHECKPOINT.files + _STOCK_FILES))
        self._model = published_siglip(models).eval()
        self._images = AutoImageProcessor.from_pretrained(folder)
        self._tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), pad_token="<pad>")

    @torch.inference_mode()
    def embed_image(self, rgb: Pixels) -> Floats:
        pixels = self._images(images=rgb, return_tensors="pt")["pixel_values"]
        return unit(self._model.vision_model(pixels).pooler_output[0].numpy())

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> Floats:
        tokens = self._tokenizer(
            [text.lower() for text in texts], padding="max_length", max_length=TEXT_TOKENS, return_tensors="pt"
        )
        return unit(self._model.text_model(tokens["input_ids"]).pooler_output.numpy())
