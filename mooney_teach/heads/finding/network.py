"""A small U-Net, run in NumPy. `tools/train_heads.py` trained its weights on the simulator alone.

Going down, each level halves the picture and sees more of it. Coming up, each level doubles it again,
and adds back the detail that it saw on the way down.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...support.arrays import Array, read_arrays

PATCHES = 1024  # copied out at a time, so that they stay in the processor's cache


def convolve(picture: Array, kernel: Array, stride: int = 1) -> Array:
    """Slide a kernel (k, k, C, F) over a picture (H, W, C), with zeros beyond its edge."""
    margin = (len(kernel) - 1) // 2
    padded = np.pad(picture, ((margin, margin), (margin, margin), (0, 0))) if margin else picture
    patches = sliding_window_view(padded, kernel.shape[:3])[::stride, ::stride, 0]
    height, width = patches.shape[:2]
    weights, rows = kernel.reshape(-1, kernel.shape[3]), max(1, PATCHES // width)
    strips = [patches[top : top + rows].reshape(-1, len(weights)) @ weights for top in range(0, height, rows)]
    return np.concatenate(strips).reshape(height, width, -1)


def relu(values: Array) -> Array:
    """Keep what is positive."""
    return np.maximum(values, 0)


class UNet:
    """The weights' names give the layout: down0, stay1_0, ..., narrow0, up0, maps, and perhaps summary."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}

    def layer(self, name: str, picture: Array, stride: int = 1) -> Array:
        """One convolution, with its bias."""
        return convolve(picture, self.weights[name], stride) + self.weights[f"{name}_bias"]

    def __call__(self, picture: Array) -> tuple[Array, Array]:
        """Maps (h, w, M) and a summary (S,) of a picture (H, W, C), whose sides each level can halve."""
        x = picture.astype(np.float32)
        if "summary" in self.weights:  # this network is also told where each pixel is
            across = np.broadcast_to(np.linspace(-1, 1, len(x), dtype=np.float32), x.shape[:2])
            x = np.dstack([x, across, across.T])
        levels: list[Array] = []
        while f"down{len(levels)}" in self.weights:
            x = relu(self.layer(f"down{len(levels)}", x, stride=2))
            for name in sorted(self.weights):
                if name.startswith(f"stay{len(levels)}_") and not name.endswith("bias"):
                    x = x + relu(self.layer(name, x))
            levels.append(x)

        summary = np.empty(0)
        if "summary" in self.weights:
            whole = relu(self.layer("gather", x)).mean(axis=(0, 1), keepdims=True)
            summary, x = self.layer("summary", whole).ravel(), x + self.layer("scatter", whole)
        for level in reversed(range(len(levels) - 1)):
            if f"up{level}" in self.weights:
                x = levels[level] + self.layer(f"narrow{level}", x).repeat(2, axis=0).repeat(2, axis=1)
                x = x + relu(self.layer(f"up{level}", x))
        return self.layer("maps", x), summary


def named(values: Array, sizes: dict[str, int]) -> dict[str, Array]:
    """Split the last axis into named parts, as `layout` lists them. A part of size 1 loses that axis."""
    parts = np.split(values, np.cumsum(list(sizes.values()))[:-1], axis=-1)
    return {name: part[..., 0] if size == 1 else part for (name, size), part in zip(sizes.items(), parts)}


@cache
def network(name: str) -> UNet:
    """The bundled "finder" or "reader"."""
    return UNet(read_arrays(f"heads/data/{name}.npz"))
