"""From a rendered grey crop to what a network is shown: cut to two tones or developed, and then framed."""

import torch
from torch import Tensor

from mooney_teach.heads.finding import layout

from .fields import blobs, blur, chance, normal, plane, sample, uniform


def face_quantile(grey: Tensor, face: Tensor, share: Tensor) -> Tensor:
    """The level (B, 1, 1, 1) under which lies this `share` of each face."""
    greys = torch.where(face > 0.5, grey, torch.nan)[..., ::3, ::3].flatten(1).sort().values
    level = greys.gather(1, (share.flatten(1) * greys.isfinite().sum(1, keepdim=True)).long())
    return level.nan_to_num(0.4).clamp(min=0.06)[..., None, None]


def above(margin: Tensor) -> Tensor:
    """The share of each pixel (B, 1, S, S) in which a smooth `margin` is positive."""
    slope = torch.hypot(*torch.gradient(margin, dim=(2, 3)))
    return (0.5 + margin / (slope + 1e-6)).clamp(0, 1)


def redraw(white: Tensor, millimetre: Tensor) -> Tensor:
    """Two tones (B, 1, S, S) as an artist copies them: with round, wandering outlines, and parts left out."""
    count, size = len(white), white.shape[-1]
    rounded = blur(white, millimetre * (0.8 + 2.2 * uniform(0, 1, count) ** 2))
    strokes = torch.complex(blobs(count, 8, size), blobs(count, 8, size))
    rounded = sample(rounded, plane(size) + strokes * uniform(0, 2.5, count) * millimetre * 2 / size)
    rounded += uniform(0, 0.14, count) * blobs(count, 14, size)
    left_out = chance(0.4, count) * (blobs(count, 7, size) - uniform(0.3, 1.1, count)).clamp(min=0) * 2
    level = 0.5 + normal(0.08, count)  # a broad brush fattens one tone
    return above(rounded + torch.where(chance(0.7, count), -left_out, left_out) - level)


def cut(grey: Tensor, face: Tensor, millimetre: Tensor) -> Tensor:
    """Two tones (B, 1, S, S), as 0 and 1, in the many ways that people make them."""
    count, size = len(grey), grey.shape[-1]
    grey = grey + uniform(0, 0.15, count) ** 2 * torch.randn_like(grey)
    grey = blur(grey, millimetre * (0.4 + 4.2 * uniform(0, 1, count) ** 2.7))
    grey = grey * torch.exp(chance(0.4, count) * uniform(0, 0.11, count) * blobs(count, 5, size))
    # An eye, like a local threshold, judges a tone against its surroundings, and so keeps thin lines.
    local = torch.rand(count) < 0.2
    surroundings = blur(grey[local], (millimetre * uniform(5, 30, count))[local])
    grey[local] += uniform(0.2, 0.9, count)[local] * (0.5 - surroundings)

    black = (0.47 + normal(0.17, count)).clamp(0.08, 0.85)
    black = torch.where(chance(0.17, count), uniform(0.7, 0.97, count), black)
    level = face_quantile(grey, face, black)
    highlights = face_quantile(grey, face, torch.full_like(black, 0.99)) * uniform(0.55, 0.85, count)
    white = above(grey - torch.where(chance(0.2, count), highlights, level))
    redrawn = torch.rand(count) < 0.3
    white[redrawn] = redraw(white[redrawn], millimetre[redrawn])
    white = torch.where(chance(0.3, count), white.round(), white)  # a picture of few pixels has ragged edges
    is_enlarged = chance(0.08, count)
    return blur(white, torch.where(is_enlarged, uniform(0.6, 1.5, count), uniform(0.15, 0.55, count)))


def develop(grey: Tensor, millimetre: Tensor) -> Tensor:
    """Greys (B, 1, S, S) with the blotches, blur, grain and tone curves of real photographs."""
    count, size = len(grey), grey.shape[-1]
    for across, most in (5, 0.09), (16, 0.05), (44, 0.05):
        grey = grey * torch.exp(uniform(0, most, count) * blobs(count, across, size))
    grey = blur(grey, millimetre * (0.4 + 3.6 * uniform(0, 1, count) ** 4))
    grey = grey + uniform(0, 0.17, count) ** 2 * torch.randn_like(grey)
    return (grey + uniform(-0.12, 0.08, count)).clamp(min=1e-3) ** torch.exp(uniform(-0.4, 0.6, count))


def exposed(grey: Tensor, face: Tensor) -> Tensor:
    """Greys (B, 1, S, S) from 0 to 1, at the exposure that the reader expects."""
    bright = face_quantile(grey, face, uniform(0.85, 0.95, len(grey)))
    return ((1 + layout.BRIGHT) / 2 * grey / bright).clamp(max=1)


def framed(tones: Tensor, from_face: Tensor, share: float) -> tuple[Tensor, Tensor]:
    """Tones (B, 1, S, S) of which this `share` are cropped, some into the face, and which pixels remain.

    `from_face` is each pixel's place, as x + iy in halves of the face's span. Some pictures get a thin frame,
    or lie on a black or white page.
    """
    count = len(tones)
    place = from_face * torch.exp(1j * normal(0.12, count) * chance(0.6, count))
    left, right, top, bottom = (uniform(least, 1.7, count) for least in (0.38, 0.38, 0.42, 0.55))
    beyond = torch.stack([-left - place.real, place.real - right, -top - place.imag, place.imag - bottom])
    beyond = torch.where(chance(share, count), beyond.amax(dim=0), -1)

    line = chance(0.3, count) * uniform(0.008, 0.05, count)
    page = torch.where(chance(0.2, count), uniform(0.05, 1, count), chance(0.6, count) * line)
    tone, remains = chance(0.5, count).float(), beyond < line + page
    return torch.where(remains & (beyond > 0), torch.where(beyond > line, 1 - tone, tone), tones), remains
