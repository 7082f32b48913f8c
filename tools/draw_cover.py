"""Draw the README's moving picture: a real Mooney face, and the head that is found in it."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import mooney_teach as mt
from mooney_teach.faces import portrait
from mooney_teach.heads.pose import Camera, Pose
from mooney_teach.heads.result import WholeHead
from mooney_teach.support.arrays import Array

COVER = Path(__file__).parents[1] / "docs" / "gallery" / "cover.gif"
WIDTH, HEIGHT = 224, 252
LIGHT = mt.light_from(-25, 25)
TITLES = ("A Mooney image", "The greys it suggests", "Its head, from the blobs", "Niels Bohr, in 1927")


def panel(picture: Array) -> Image.Image:
    image = Image.fromarray(np.uint8(255 * picture.clip(0, 1))).convert("RGB")
    return image.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)


def turned(result: WholeHead, yaw: float) -> Image.Image:
    """The head, drawn at twice the size for smooth edges."""
    head = result.head.seen_by(Camera(Pose(yaw), 1.7, WIDTH + 85 * np.sin(np.radians(yaw)), HEIGHT + 25))
    shading = 0.2 + 0.8 * (head.normals @ LIGHT).clip(0)
    return panel(head.coverage((2 * HEIGHT, 2 * WIDTH)).picture(result.colours() * shading[:, None], 0))


def main() -> None:
    photo = portrait("bohr")
    white = photo.mooney(black=0.55, blur=2)
    result, frames = mt.reconstruct(white), []
    for yaw in 38 * np.sin(np.linspace(0, 2 * np.pi, 24, endpoint=False)):
        panels = [panel(1.0 * white), panel(result.imagined()), turned(result, yaw), panel(photo.image)]
        frame = Image.new("RGB", (4 * WIDTH, HEIGHT + 26))
        for number, (picture, title) in enumerate(zip(panels, TITLES)):
            frame.paste(picture, (number * WIDTH, 0))
            middle = (number + 0.5) * WIDTH, HEIGHT + 12
            ImageDraw.Draw(frame).text(middle, title, "white", ImageFont.load_default(15), "mm")
        frames.append(frame)
    palette = frames[3].quantize(128)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(COVER, save_all=True, append_images=rest, duration=130, loop=0, optimize=True)


if __name__ == "__main__":
    main()
