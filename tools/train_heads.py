"""Train the finder and the reader on simulated heads, one on each of two cores. It needs the `train` extra.

python tools/train_heads.py [finder] [reader] [--steps N] [--heads N] [--single]

It is seeded, and goes on from its last checkpoint when run again. Its library of scenes (9 GB) and its
checkpoints are in build/training. A network's weights replace the bundled ones when its last step is done.
It forks, so on Windows run it under WSL.
"""

import argparse
import os
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader
from training.batches import Batch, Batches
from training.library import open_library
from training.losses import finder_losses, reader_losses
from training.muon import Muon
from training.unet import UNet

from mooney_teach.heads import layout

ROOT = Path(__file__).parents[1]
WORK, WEIGHTS = ROOT / "build" / "training", ROOT / "mooney_teach" / "heads" / "data"
NETWORKS = {
    "finder": partial(UNet, [16, 32, 64, 96], [0, 1, 2, 3], 1, layout.FINDER_MAPS, {}),
    "reader": partial(
        UNet, [32, 64, 96, 128, 160], [0, 1, 2, 2, 1], 4, layout.READER_MAPS, layout.READER_SUMMARY
    ),
}
STEPS = {"finder": 20_000, "reader": 18_000}
BATCH = {"finder": 32, "reader": 24}
RATE, DECAY, WARM_UP, COOL_DOWN = 4e-3, 0.06, 100, 0.55  # the rate falls to zero over this share of the steps


def train(name: str, steps: int | None, heads: int, single: bool) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    steps, checkpoint = steps or STEPS[name], WORK / f"{name}.pt"
    network = NETWORKS[name]().to(memory_format=torch.channels_last)
    kernels = [layer[0].weight for layer in network.layers.values() if isinstance(layer, torch.nn.Sequential)]
    others = [weight for weight in network.parameters() if all(weight is not kernel for kernel in kernels)]
    optimisers = Muon(kernels, RATE, DECAY), torch.optim.Adam(others, RATE, (0.9, 0.98))
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip((network, *optimisers), states):
            part.load_state_dict(state)

    batches = Batches(open_library(WORK / "library", heads))
    draw, score = (
        (batches.for_finder, finder_losses) if name == "finder" else (batches.for_reader, reader_losses)
    )

    def batch_for(step: int) -> Batch:
        torch.manual_seed(step)
        return draw(BATCH[name])

    # Another process draws each batch while this one learns from the last.
    to_do = range(done + 1, steps + 1)
    loader = DataLoader(to_do, None, num_workers=1, collate_fn=batch_for, multiprocessing_context="fork")
    half_precision = torch.autocast("cpu", torch.bfloat16, enabled=not single)
    totals, start = Counter(), time.perf_counter()
    for step, (pictures, targets) in zip(to_do, loader):
        with half_precision:
            outputs = network(pictures)
        losses = score({name: values.float() for name, values in outputs.items()}, targets)
        network.zero_grad()
        sum(losses.values()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = RATE * min(step / WARM_UP, 1, (1.01 - step / steps) / COOL_DOWN)
            with half_precision:
                optimiser.step()
        totals.update({term: loss.item() / 200 for term, loss in losses.items()})
        if step % 200 == 0:
            report = "  ".join(f"{term} {total:.3f}" for term, total in totals.items())
            print(f"{name} {step}/{steps}  {time.perf_counter() - start:.0f} s  {report}", flush=True)
            totals.clear()
            torch.save([step, *(part.state_dict() for part in (network, *optimisers))], WORK / f"{name}.part")
            (WORK / f"{name}.part").replace(checkpoint)
            np.savez_compressed(WORK / f"{name}.npz", **network.exported())
    np.savez_compressed(WEIGHTS / f"{name}.npz", **network.exported())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(NETWORKS), help="which networks; by default both")
    parser.add_argument("--steps", type=int, help=f"by default {STEPS}")
    parser.add_argument("--heads", type=int, default=16_000, help="the size of the library")
    parser.add_argument("--single", action="store_true", help="for a processor with no fast bfloat16")
    options = parser.parse_args()
    open_library(WORK / "library", options.heads)
    # Left alone, glibc hands each step's memory back to the system, which costs a quarter of the time.
    os.environ |= {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**32)}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(
            pool.map(
                partial(train, steps=options.steps, heads=options.heads, single=options.single), options.names
            )
        )


if __name__ == "__main__":
    main()
