"""OWL-ViT B/32 as its model card runs it, in stock transformers. Run as a script, it answers one sentence."""

import sys

import numpy as np
import torch
from PIL import Image
from transformers import OwlViTForObjectDetection, OwlViTProcessor


class StockOwlViT:
    def __init__(self, folder: str) -> None:
        self._processor = OwlViTProcessor.from_pretrained(folder)
        self._model = OwlViTForObjectDetection.from_pretrained(folder).eval()

    @torch.inference_mode()
    def look(self, rgb: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """The frame's features and boxes, which further sentences reuse."""
        pixels = self._processor.image_processor(images=rgb, return_tensors="pt")["pixel_values"]
        feature_map = self._model.image_embedder(pixel_values=pixels)[0]
        features = feature_map.flatten(1, 2)
        return features, self._model.box_predictor(features, feature_map)[0]

    @torch.inference_mode()
    def find(self, seen: tuple[torch.Tensor, torch.Tensor], text: str) -> list[float]:
        """The best box, as centre and size in shares of the frame."""
        features, boxes = seen
        tokens = self._processor.tokenizer(
            [text], padding="max_length", truncation=True, max_length=16, return_tensors="pt"
        )
        owl = self._model.owlvit
        query = owl.text_projection(owl.text_model(**tokens)[1])
        logits = self._model.class_predictor(features, query[None])[0]
        return boxes[logits.argmax()].tolist()


if __name__ == "__main__":
    model_folder, picture, sentence = sys.argv[1:]
    peer = StockOwlViT(model_folder)
    print(peer.find(peer.look(np.array(Image.open(picture).convert("RGB"))), sentence))
