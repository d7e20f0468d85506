"""What the two networks are trained to get right."""

import torch
from torch import Tensor
from torch.nn import functional

from whichone.lab.train.segmenter.batches import Batch, object_areas
from whichone.lab.train.segmenter.chance import dilated, per_object
from whichone.perception.labels import Label

SEEDS = 48


def segmenter_loss(outputs: tuple[Tensor, ...], batch: Batch) -> Tensor:
    """Objects are grown here as they are at run time, from a seed cell to all cells within distance 1 of it."""
    (foreground, quality, embedding, weights, labels, flags), ids = outputs, batch.ids
    areas = per_object(object_areas(ids)[:, None].float(), ids)
    pixel_loss = _foreground_loss(foreground, batch.labels == Label.OBJECT, areas) + _label_loss(labels, flags, batch)

    cells, areas = ids[:, 0, ::2, ::2].flatten(1), areas[:, 0, ::2, ::2].flatten(1)
    is_object = (batch.labels == Label.OBJECT)[:, 0, ::2, ::2].flatten(1)
    believed = foreground[:, 0, ::2, ::2].flatten(1).detach() > 0
    solid = cells > 0
    # Small objects get their share of the seeds, and so do false alarms, which must learn a quality of zero.
    odds = torch.where(solid, (areas + 100) ** -0.75 * (0.3 + 0.7 * is_object), believed * 0.004) + 1e-9
    seeds = (odds / torch.empty_like(odds).exponential_()).topk(SEEDS, dim=1).indices
    on_object = solid.gather(1, seeds)
    same = (cells[:, None] == cells.gather(1, seeds)[..., None]) & on_object[..., None]
    logits = -3 * torch.log(_squared_distances(embedding.flatten(2), weights.flatten(2), seeds) + 0.05)

    # Objects are told from objects, and fixtures from fixtures.
    seed_is_object = is_object.gather(1, seeds)
    rivals = solid[:, None] & (is_object[:, None] == seed_is_object[..., None])
    size, grown = same.sum(dim=2), logits.sigmoid() * rivals
    dice = 1 - (2 * (grown * same).sum(dim=2) + 1) / (grown.sum(dim=2) + size + 1)
    entropy = functional.binary_cross_entropy_with_logits(logits, same.float(), reduction="none") * rivals
    grouping = dice + 0.5 * torch.log1p(entropy.sum(dim=2) / (size + 50))
    found = (logits > 0) & believed[:, None]
    iou = (found & same).sum(dim=2) / (found | same).sum(dim=2).clamp(min=1) * seed_is_object
    quality_loss = functional.binary_cross_entropy_with_logits(quality.flatten(1).gather(1, seeds), iou)
    count = on_object.sum().clamp(min=1)
    return pixel_loss + (grouping * on_object).sum() / count + 0.5 * quality_loss


def _label_loss(labels: Tensor, flags: Tensor, batch: Batch) -> Tensor:
    """Bodies count for more, as do the flags of objects, which few pixels have."""
    truth = batch.labels[:, :, 1::4, 1::4]
    entropy = functional.cross_entropy(labels, truth[:, 0], reduction="none") * (1 + 2 * (truth[:, 0] >= Label.ROBOT))
    weights = torch.cat([torch.full_like(truth, 1), *2 * [4 * (truth == Label.OBJECT)]], dim=1).float()
    flag_loss = functional.binary_cross_entropy_with_logits(flags, batch.flags[:, :, 1::4, 1::4], weights)
    return 0.6 * entropy.mean() + 1.5 * flag_loss


def _foreground_loss(logits: Tensor, solid: Tensor, areas: Tensor) -> Tensor:
    """Pixels near small objects count for more, on both sides of the outline, or a pen would not be worth finding."""
    smallness = solid * (2500 / (areas + 100)).sqrt()
    weights = 1 + 2 * dilated(dilated(smallness))
    return 2 * functional.binary_cross_entropy_with_logits(logits, solid.float(), weights)


def _squared_distances(embedding: Tensor, weights: Tensor, seeds: Tensor) -> Tensor:
    """(batch, seeds, cells), as one matrix product so that no (batch, seeds, cells, dimensions) array is made."""
    index = seeds[:, None].expand(-1, embedding.shape[1], -1)
    centres, scales = embedding.gather(2, index), weights.gather(2, index)
    factors = torch.cat([scales, -2 * scales * centres, (scales * centres**2).sum(dim=1, keepdim=True)], dim=1)
    powers = torch.cat([embedding**2, embedding, torch.ones_like(embedding[:, :1])], dim=1)
    return (factors.transpose(1, 2) @ powers).clamp(min=0)


def outliner_loss(logits: Tensor, masks: Tensor, usable: Tensor) -> Tensor:
    logits, masks = logits.flatten(1), masks.flatten(1)
    entropy = functional.binary_cross_entropy_with_logits(logits, masks, reduction="none").mean(dim=1)
    dice = 1 - (2 * (logits.sigmoid() * masks).sum(dim=1) + 1) / ((logits.sigmoid() + masks).sum(dim=1) + 1)
    return ((2 * entropy + dice) * usable).sum() / usable.sum().clamp(min=1)
