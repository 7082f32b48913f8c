"""Random numbers and fields for a batch of B pictures, and ways to blur and resample them."""

import torch
from torch import Tensor
from torch.nn import functional


def uniform(low: float, high: float, count: int) -> Tensor:
    return low + (high - low) * torch.rand(count, 1, 1, 1)


def normal(spread: float, count: int) -> Tensor:
    return spread * torch.randn(count, 1, 1, 1)


def direction(count: int) -> Tensor:
    """Random complex numbers of length 1."""
    return torch.exp(1j * uniform(0, 2 * torch.pi, count))


def chance(share: float, count: int) -> Tensor:
    return torch.rand(count, 1, 1, 1) < share


def blobs(count: int, across: int, size: int) -> Tensor:
    return functional.interpolate(torch.randn(count, 1, across, across), size, mode="bilinear")


def blur(pictures: Tensor, sigma: Tensor) -> Tensor:
    """Blur each picture (B, 1, S, S) by its own `sigma`, in pixels."""
    steps = torch.arange(pictures.shape[-1])
    kernel = torch.exp(-(((steps[:, None] - steps) / sigma).square() / 2).clamp(max=20))
    kernel /= kernel.sum(-1, keepdim=True)
    return kernel @ pictures @ kernel.mT


def plane(size: int) -> Tensor:
    """Pixel centres (S, S) as x + iy, from -1 to 1, with y down."""
    steps = (torch.arange(size) + 0.5) * 2 / size - 1
    return steps + 1j * steps[:, None]


def sample(pictures: Tensor, places: Tensor, padding: str = "border") -> Tensor:
    grid = torch.view_as_real(places[:, 0].resolve_conj())
    return functional.grid_sample(pictures, grid, padding_mode=padding, align_corners=False)


def unit(vectors: Tensor) -> Tensor:
    """Vectors (B, 3, H, W), scaled to length 1. PyTorch's own `normalize` is slow along this axis."""
    return vectors * (vectors.square().sum(dim=1, keepdim=True) + 1e-8).rsqrt()
