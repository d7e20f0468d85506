"""Fits how much a likeness says: that it is the same thing, is of the same kind, or shares a trait."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import trange

from whichone.lab.evaluation.dialogue.stages import shot_of
from whichone.lab.sim import Catalogue, Item, Split
from whichone.lab.sim.chance import Rng, shuffled
from whichone.lab.train.cue_fitting import Example, fit_factors, held_out_auc, save_factors
from whichone.lab.train.observations import ModelsWith, Observation, Observer
from whichone.models.adapter import ADAPTER_FILE
from whichone.recognition.examples import TaughtView
from whichone.recognition.factors import LIKENESS_FACTORS_FILE
from whichone.recognition.kinship import SAME_KIND, kinship_cues
from whichone.recognition.lexicon import LEXICON_FILE, Lexicon
from whichone.recognition.prototypes import SAME_THING, SAME_TRAIT, Prototype, palette_of
from whichone.recognition.taught_words import prototype_of

_KINDS, _OF_EACH_KIND, _LAYOUTS = 4, 2, 4
_SAME_COLOURED = 2

Views = list[tuple[Item, list[TaughtView]]]
Sightings = list[tuple[Item, Observation]]


def train(out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None) -> dict[str, float]:
    observer = Observer(ModelsWith(out, ADAPTER_FILE, LEXICON_FILE))
    catalogues, lexicon = (Catalogue.procedural(), Catalogue.from_option(objects)), observer.lexicon
    examples = {}
    for split, count in ((Split.TRAIN, 1 if quick else 16), (Split.TEST, 1 if quick else 2)):
        rng = np.random.default_rng([seed, split == Split.TEST])
        sets: list[Views] = []
        sightings: Sightings = []
        for number in trange(count, desc=f"{split} sets", disable=None):
            items = _look_alikes(catalogues[number % 2].split(split), rng)
            shots = [shot_of(items, rng) for _ in range(2 if quick else _LAYOUTS)]
            own = [(seen.item, observation) for shot in shots for observation, seen in observer.in_shot(shot)]
            sets.append(_views_of(items, own))
            sightings += own
        everything = [pair for views in sets for pair in views]
        examples[split] = [
            *(one for views in sets for one in _same_thing(views, everything, lexicon, rng)),
            *_same_trait(everything, lexicon, rng),
            *_same_kind(sightings, lexicon, rng),
        ]
    factors = fit_factors(examples[Split.TRAIN])
    save_factors(factors, out / LIKENESS_FACTORS_FILE)
    return held_out_auc(factors, examples[Split.TEST])


def _look_alikes(catalogue: Catalogue, rng: Rng) -> list[Item]:
    kinds = shuffled(rng, list(catalogue.by_category().values()))[:_KINDS]
    return [item for kind in kinds for item in shuffled(rng, kind)[:_OF_EACH_KIND]]


def _views_of(items: list[Item], sightings: Sightings) -> Views:
    """Of those of the items that were seen."""
    views: dict[Item, list[TaughtView]] = {item: [] for item in items}
    for item, one in sightings:
        views[item].append(TaughtView.of(one.thing, one.index, one.evidence))
    return [(item, own) for item, own in views.items() if own]


def _same_thing(views: Views, everything: Views, lexicon: Lexicon, rng: Rng) -> Iterator[Example]:
    """Against the others of its set, and the things of other sets that are nearest in colour. Half go without depth."""
    palettes = np.array([palette_of(taught_views[0].features.hsv) for _, taught_views in everything])
    for item, own in views:
        for count in range(1, len(own)):
            taught = shuffled(rng, own)[:count]
            flat = rng.random() < 0.5
            prototype = prototype_of([replace(one, length_m=None) if flat else one for one in taught], lexicon)
            alike = [everything[row] for row in np.argsort(-palettes @ prototype.palettes[0], kind="stable")]
            strangers = [pair for pair in alike if pair[0].name != item.name and pair not in views][:_SAME_COLOURED]
            for other, taught_views in views + strangers:
                for taught_view in [one for one in taught_views if one not in taught][: 3 if other is item else 1]:
                    yield _example(SAME_THING, prototype, taught_view, other is item)


def _same_kind(sightings: Sightings, lexicon: Lexicon, rng: Rng) -> Iterator[Example]:
    """As many pairs that are as that are not, so that the factor's log-odds is a likelihood ratio."""
    seen = [(one.features.low_res, one.thing) for _, one in sightings]
    cues, kinds = kinship_cues(seen, seen, lexicon), np.array([item.category for item, _ in sightings])
    alike, unlike = (np.argwhere(np.triu(pairs, 1)) for pairs in (kinds == kinds[:, None], kinds != kinds[:, None]))
    for one, other in [*alike, *rng.permutation(unlike)[: len(alike)]]:
        pair = {name: float(values[one, other]) for name, values in cues.items()}
        yield Example(SAME_KIND, pair, float(kinds[one] == kinds[other]))


def _same_trait(views: Views, lexicon: Lexicon, rng: Rng) -> Iterator[Example]:
    """A colour, shape or material stands in for the adjective that is taught."""

    def traits(item: Item) -> set[str]:
        return {*item.colours, item.shape, *item.materials}

    for trait in sorted(set().union(*(traits(item) for item, _ in views))):
        having = [pair for pair in views if trait in traits(pair[0])]
        for count in [count for count in (1, 2, 3, 4) * 3 if count < len(having)]:
            chosen = shuffled(rng, having)
            prototype = prototype_of([taught_views[0] for _, taught_views in chosen[:count]], lexicon)
            lacking = shuffled(rng, [pair for pair in views if trait not in traits(pair[0])])
            for item, taught_views in chosen[count:][:4] + lacking[:10]:
                yield _example(SAME_TRAIT, prototype, taught_views[-1], trait in traits(item))


def _example(factor: str, prototype: Prototype, taught_view: TaughtView, truth: bool) -> Example:
    features = taught_view.features
    seen = features.high_res.embedding, palette_of(features.hsv), taught_view.length_m
    cues = prototype.cues(*seen, close=True) if factor == SAME_THING else prototype.trait_cues(*seen[:2], close=True)
    return Example(factor, cues, float(truth))
