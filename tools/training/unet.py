"""The U-Net in PyTorch. `mooney_teach/heads/network.py` runs the same steps in NumPy."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

from mooney_teach.support.arrays import Array


def convolution(before: int, after: int, side: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, side, stride, (side - 1) // 2, bias=False), nn.BatchNorm2d(after)
    )


def named(values: Tensor, sizes: dict[str, int]) -> dict[str, Tensor]:
    return dict(zip(sizes, values.split(list(sizes.values()), dim=1)))


class UNet(nn.Module):
    """Each level down halves the picture, and `ups` levels double it again.

    With a `summary`, the deepest level is also averaged into numbers about the whole picture, and each
    pixel is told where it is. Without, the network looks the same way at every place in any picture.
    """

    def __init__(
        self, widths: list[int], depths: list[int], ups: int, maps: dict[str, int], summary: dict[str, int]
    ) -> None:
        super().__init__()
        self.depths, self.ups, self.maps, self.summary = depths, ups, maps, summary
        layers: dict[str, nn.Module] = {}
        for level, (before, width, depth) in enumerate(zip([3 if summary else 2, *widths], widths, depths)):
            layers[f"down{level}"] = convolution(before, width, 3 if level else 4, stride=2)
            layers |= {f"stay{level}_{number}": convolution(width, width) for number in range(depth)}
        for level in range(len(widths) - 1 - ups, len(widths) - 1):
            layers[f"narrow{level}"] = convolution(widths[level + 1], widths[level], 1)
            layers[f"up{level}"] = convolution(widths[level], widths[level])
        layers["maps"] = nn.Conv2d(widths[-1 - ups], sum(maps.values()), 1)
        if not summary:
            nn.init.constant_(layers["maps"].bias[:1], -4)  # at first, expect no face anywhere
        else:
            layers["gather"] = convolution(widths[-1], 256, 1)
            layers["scatter"] = nn.Conv2d(256, widths[-1], 1)
            layers["summary"] = nn.Conv2d(256, sum(summary.values()), 1)
        self.layers = nn.ModuleDict(layers)

    def forward(self, x: Tensor, mapped: int | None = None) -> dict[str, Tensor]:
        """The summaries of a batch, and the maps of its first `mapped` pictures."""
        layers, skips, outputs = self.layers, [], {}
        if self.summary:
            across = torch.linspace(-1, 1, x.shape[-1]).expand_as(x)
            x = torch.cat([x, across, across.mT], dim=1)
        x = x.contiguous(memory_format=torch.channels_last)
        for level, depth in enumerate(self.depths):
            x = layers[f"down{level}"](x).relu_()
            for number in range(depth):
                x = x + layers[f"stay{level}_{number}"](x).relu_()
            skips.append(x)
        if self.summary:
            whole = layers["gather"](x).relu_().mean(dim=(2, 3), keepdim=True)
            outputs = named(layers["summary"](whole).flatten(1), self.summary)
            x = x + layers["scatter"](whole)
        x = x[:mapped]
        for level in reversed(range(len(skips) - 1 - self.ups, len(skips) - 1)):
            x = skips[level][:mapped] + functional.interpolate(layers[f"narrow{level}"](x), scale_factor=2)
            x = x + layers[f"up{level}"](x).relu_()
        return outputs | named(layers["maps"](x).contiguous(), self.maps)

    def exported(self) -> dict[str, Array]:
        """Kernels (side, side, before, after) and biases, with each normalisation folded in."""
        arrays = {}
        for name, layer in self.eval().layers.items():
            plain = fuse_conv_bn_eval(*layer) if isinstance(layer, nn.Sequential) else layer
            arrays[name] = np.float16(plain.weight.detach().permute(2, 3, 1, 0).contiguous().numpy())
            arrays[f"{name}_bias"] = plain.bias.detach().numpy()
        self.train()
        return arrays
