"""The scenes of the text-pair test with SigLIP's verdicts, both cached."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter
from tqdm import trange

from whichone.base.arrays import Pixels
from whichone.base.files import replacing
from whichone.frames import Frame
from whichone.lab.papers.experiments.keys import key_of
from whichone.lab.papers.experiments.setting import Setting
from whichone.lab.papers.experiments.table4.pairs import Pair, draw_scene
from whichone.lab.papers.experiments.table4.stock_siglip import StockSigLIP
from whichone.lab.sim import Catalogue, Split
from whichone.models import Models


@dataclass(frozen=True)
class Case:
    kind: str
    pair: Pair
    siglip_is_right: bool


_CASES = TypeAdapter(list[Case])


def scenes_with_cases(setting: Setting, count: int) -> Iterator[tuple[Frame, list[Case]]]:
    catalogue = Catalogue.from_option(setting.objects).split(Split.TEST)
    root, siglip = setting.cache / f"text-pairs-{key_of(catalogue.fingerprint())}", cache(lambda: StockSigLIP(Models()))
    for number in trange(count, unit="scene", disable=None):
        folder = root / f"{setting.seed}-{number}"
        # The cases are written last, so a scene that has them is whole.
        if not (listing := folder / "cases.json").exists():
            shot, pairs = draw_scene(catalogue, (setting.seed, number))
            folder.mkdir(parents=True, exist_ok=True)
            shot.frame.save(folder)
            with replacing(listing) as partial:
                partial.write_bytes(_CASES.dump_json(list(_judged(siglip(), shot.frame.rgb, pairs))))
        yield Frame.load(folder), _CASES.validate_json(listing.read_bytes())


def _judged(siglip: StockSigLIP, rgb: Pixels, pairs: dict[str, Pair]) -> Iterator[Case]:
    image = siglip.embed_image(rgb)
    for kind, pair in pairs.items():
        true, false = siglip.embed_texts([f"a photo of {' and '.join(text)}" for text in pair]) @ image
        yield Case(kind, pair, bool(true > false))
