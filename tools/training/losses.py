"""What each network is scored on. Every term is reported, and their sum is minimised."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from .fields import unit

Maps = dict[str, Tensor]


def mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum()


def distance(a: Tensor, b: Tensor) -> Tensor:
    return ((a - b).square().sum(dim=1, keepdim=True) + 1e-5).sqrt()


def finder_losses(got: Maps, want: Maps) -> Maps:
    near = want["face"] * (want["face"] > 0.15)
    # Nearly every cell is plainly empty. Count each by how wrong it is, so that these do not swamp the rest.
    wrongness = (got["face"].sigmoid() - want["face"]).abs()
    return {
        "face": 144 * (cross_entropy(got["face"], want["face"], reduction="none") * wrongness).mean(),
        "offset": mean(distance(got["offset"], want["offset"]), near),
        "span": 3 * mean((got["log_span"] - want["log_span"]).abs(), near),
        "roll": mean((got["roll"] - want["roll"]).abs(), near),
    }


def with_error_bar(error: Tensor, log_bar: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """The error, counted more where the network is sure, and how well its error bar predicts it."""
    sureness = torch.exp(-log_bar.detach() / 2)
    return mean(error, weights * sureness), mean(error.detach() * torch.exp(-log_bar) + log_bar, weights)


def reader_losses(got: Maps, want: Maps) -> Maps:
    """Every target but "face" covers only the pictures that hold one, which come first."""
    is_face = cross_entropy(got["face"], want["face"])
    got = {name: values[: len(want["head"])] for name, values in got.items()}
    weights = (want["head"] > 0.5) * torch.where(want["on_face"], 1, 0.12)
    chart, chart_bar = with_error_bar(distance(got["chart"], want["chart"]), got["log_chart_error"], weights)
    normals, normal_bar = with_error_bar(
        distance(unit(got["normals"]), want["normals"]), got["log_normal_error"], weights
    )
    masks = sum(cross_entropy(got[name], want[name], reduction="none") for name in ("head", "bare"))
    # Absolute errors ask for the median, so a mouth that is probably shut is read as quite shut.
    miss_in_expression = (got["expression"] - want["expression"]).abs().sum(dim=1, keepdim=True)
    return {
        "chart": 5 * chart,
        "normals": 11 * normals,
        "bars": 0.2 * (chart_bar + normal_bar),
        "masks": masks.mean(),
        "albedo": 0.5 * mean((got["log_albedo"] - want["log_albedo"]).abs(), weights),
        "face": 1.5 * is_face,
        "clay": 0.1 * cross_entropy(got["clay"], want["clay"]),
        "pose": 0.5 * distance(got["pose"], want["pose"]).mean(),
        "light": 0.5 * distance(got["light"], want["light"]).mean(),
        "expression": 0.4 * miss_in_expression.mean(),
    }
