"""Each network as it runs, against an independent calculation."""

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import MobileNetV2Config, MobileNetV2Model

from whichone import Frame
from whichone.lab.papers.training import losses
from whichone.lab.papers.training.matching import MatcherNetwork
from whichone.lab.papers.training.tagging import WIDTH, Reader
from whichone.models import mobilenet


def test_mobilenet_agrees_with_transformers(models):
    weights = load_file(models.source(mobilenet.CHECKPOINT) / "model.safetensors")
    layers = [("conv_stem", "bn1"), ("blocks.0.0.conv_dw", "blocks.0.0.bn1"), ("blocks.0.0.conv_pw", "blocks.0.0.bn2")]
    for block in sorted({name[:10] for name in weights if name.startswith("blocks")})[1:]:
        layers += [(f"{block}.conv_{kind}", f"{block}.bn{n}") for n, kind in enumerate(("pw", "dw", "pwl"), 1)]
    reference = MobileNetV2Model(MobileNetV2Config(tf_padding=False, layer_norm_eps=1e-5)).eval()
    theirs = [module for module in reference.modules() if hasattr(module, "convolution")]
    for layer, (convolution, norm) in zip(theirs, [*layers, ("conv_head", "bn2")], strict=True):
        layer.convolution.load_state_dict({"weight": weights[f"{convolution}.weight"]})
        layer.normalization.load_state_dict({key: weights[f"{norm}.{key}"] for key in layer.normalization.state_dict()})
    picture = Frame.sample().rgb
    expected = reference(torch.tensor(mobilenet.as_input(picture))).pooler_output.detach()
    assert np.allclose(models.get(mobilenet.MobileNet).features([picture]), expected, atol=1e-3)


def test_the_tagger_runs_as_it_was_trained():
    torch.manual_seed(0)
    reader, heads, words = Reader(10).eval(), [torch.nn.Linear(2 * WIDTH, n) for n in (18, 9)], torch.randn(7, 10)
    states = reader(words, torch.arange(7)[None], torch.ones(1, 7, dtype=torch.bool))[0]
    tags, meanings = reader.exported(*heads)(words.numpy())
    assert tags.tolist() == heads[0](states).argmax(1).tolist()
    assert np.allclose(meanings, heads[1](states).detach(), atol=1e-5)


def test_a_matcher_runs_as_it_was_trained():
    torch.manual_seed(0)
    features, words = 3 + torch.randn(5, 12), torch.randn(4, 8)
    network = MatcherNetwork(features, 8)
    logits = [network.exported().logits(features.numpy(), word) for word in words.numpy()]
    assert np.allclose(np.transpose(logits), network(features, words).detach(), atol=1e-4)


def test_the_triplet_distribution_loss_by_its_definition():
    torch.manual_seed(0)
    points, labels = torch.nn.functional.normalize(torch.randn(9, 4)), torch.arange(9) % 3
    kernel = sum(np.exp(-(torch.cdist(points, points).numpy() ** 2) / (2 * v)) for v in (0.01, 0.1, 0.5, 1.1))
    shares = kernel / kernel.sum(axis=1, keepdims=True)
    hinges = []
    for anchor, label in zip(shares, labels.numpy(), strict=True):
        divergences = np.array([np.sum(anchor * np.log(anchor / other)) for other in shares])
        same = labels.numpy() == label
        hinges.append(max(0, divergences[same].mean() - divergences[~same].mean() + 0.6))
    assert np.isclose(losses.triplet_distribution_loss(points, labels), np.mean(hinges), atol=1e-4)
    assert losses.triplet_distribution_loss(torch.eye(3)[labels], labels) == 0


def test_dann_reverses_only_the_encoders_gradient():
    torch.manual_seed(0)
    judge, sim, real = losses.discriminator(4), torch.randn(5, 4), torch.randn(5, 4, requires_grad=True)
    wanted = real, judge[0].weight
    reversed_ = torch.autograd.grad(losses.reversed_gradient_loss(judge, sim, real, 0.5), wanted)
    truth = torch.tensor([1.0] * 5 + [0.0] * 5)
    plain = torch.nn.functional.binary_cross_entropy_with_logits(judge(torch.cat([sim, real]))[:, 0], truth)
    of_encoder, of_judge = torch.autograd.grad(plain, wanted)
    assert torch.allclose(reversed_[0], -0.5 * of_encoder, atol=1e-6)
    assert torch.allclose(reversed_[1], of_judge, atol=1e-6)


def test_dirl_moves_real_embeddings_and_leaves_simulated_ones():
    torch.manual_seed(0)
    sim, real = torch.randn(2, 6, 4).unbind()
    sim.requires_grad = real.requires_grad = True
    labels = torch.arange(6) % 2
    for loss in (
        losses.marginal_loss(losses.discriminator(4), sim, real),
        losses.conditional_loss(losses.discriminator(4, 2), sim, labels, real, labels),
    ):
        of_sim, of_real = torch.autograd.grad(loss, (sim, real), allow_unused=True)
        assert of_sim is None and of_real.abs().sum() > 0
