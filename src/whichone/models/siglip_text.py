"""SigLIP 2's text tower, run on half of its places.

Every text is padded to 64 tokens, and the model does its work in the padding, so that cannot be left out. But many of
those places hold much the same whatever the text. Their keys and values are computed once, and then only read.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers.models import BPE

from whichone.base.arrays import Floats, Ints, unit
from whichone.models.idle import run_options
from whichone.models.store import Models

TEXT_TOKENS = 64
BUSY_PLACES = (
    13, 14, 17, 19, 21, 24, 26, 29, 30, 34, 35, 36, 39, 42, 43, 45, 46, 48, 50, 53, 54, 55, 57, 58, 60, 61, 63
)  # fmt: skip
"""What was left when, a few at a time, the places were dropped on which the embeddings of nouns depend least."""
_SHORT = 13
"""A longer text reaches the busy places and moves their work elsewhere, so it is run in full."""
_USUAL_NOUNS = "mug, cereal box, hammer, green apple, roll of tape, toy car, sock, bottle of soap, phone charger, plant"
_LONGEST_PIECE = 16
_PADDING_FILE = "padding.npy"
_NONE_GIVEN = np.zeros((24, 0, 768), np.float32)


class TextTower:
    def __init__(self, models: Models, folder: Path) -> None:
        self._folder, self._session = folder, models.open(folder / "text.onnx")
        pieces = (folder / "pieces.txt").read_text(encoding="utf-8").split("\n")
        self._id_of_piece = {piece: id_ for id_, piece in enumerate(pieces)}
        self._pieces = np.load(folder / "pieces.npy", mmap_mode="r")

    def embed(self, text: str, *, exact: bool = False) -> Floats:
        ids = self.tokenize(text)
        if exact or len(ids) > _SHORT:
            return self._run(ids, np.arange(TEXT_TOKENS), _NONE_GIVEN)[0]
        places = np.r_[: len(ids), BUSY_PLACES]
        return self._run(ids, places, np.delete(self._padding, places, axis=1))[0]

    def tokenize(self, text: str) -> list[int]:
        """Without the padding. The published tokenizer loads slowly, so one is made of this text's own pieces."""
        text = text.lower().replace(" ", "\u2581")
        parts = {text[start : start + size] for start in range(len(text)) for size in range(1, _LONGEST_PIECE + 1)}
        parts |= {f"<0x{byte:02X}>" for byte in text.encode()}
        ids = {piece: id_ for piece, id_ in ((part, self._id_of_piece.get(part)) for part in parts) if id_ is not None}
        # Pairs are joined in the order of the pieces that they make.
        pairs = ((piece[:cut], piece[cut:]) for piece in sorted(ids, key=ids.__getitem__) for cut in range(len(piece)))
        model = BPE(ids, [pair for pair in pairs if pair[0] in ids and pair[1] in ids], byte_fallback=True)
        return [*(token.id for token in model.tokenize(text)[: TEXT_TOKENS - 1]), self._id_of_piece["<eos>"]]

    def save_padding(self) -> None:
        """The keys and values that each place usually has."""
        texts = (self.tokenize(f"a photo of a {noun}") for noun in _USUAL_NOUNS.split(", "))
        runs = [self._run(ids, np.arange(TEXT_TOKENS), _NONE_GIVEN)[1] for ids in texts]
        np.save(self._folder / _PADDING_FILE, np.mean(runs, axis=0))

    @cached_property
    def _padding(self) -> Floats:
        return np.load(self._folder / _PADDING_FILE)

    def _run(self, ids: Sequence[int], places: Ints, given: Floats) -> tuple[Floats, Floats]:
        pieces = self._pieces[np.pad(ids, (0, TEXT_TOKENS - len(ids)))[places]].astype(np.float32)
        inputs = {"pieces": pieces[None], "places": places.astype(np.int64), "given": given[:, None]}
        (embedding,), keys_and_values = self._session.run(None, inputs, run_options.get())
        return unit(embedding), keys_and_values
