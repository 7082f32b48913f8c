"""Train the finder and the reader on simulated heads. It needs the `train` extra.

python tools/train_heads.py [finder] [reader] [--rounds N] [--heads N] [--half] [--work FOLDER]

Training goes in rounds, and each doubles the steps so far. The rate of learning falls to zero in each, so
that each ends with weights that can be measured. They are saved as, say, reader-2.npz in the work folder, and
the last replace the bundled ones.

It is seeded, and goes on from its last checkpoint when run again. The work folder also holds those
checkpoints, and the library of scenes (14 GB). It forks, so on Windows run it under WSL.
"""

import argparse
import os
import shutil
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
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

from mooney_teach.heads.finding import layout

ROOT = Path(__file__).parents[1]
WEIGHTS = ROOT / "mooney_teach" / "heads" / "data"
NETWORKS = {
    "finder": partial(UNet, [16, 40, 80, 112], [0, 1, 2, 3], 1, layout.FINDER_MAPS, {}),
    "reader": partial(
        UNet, [32, 64, 96, 128, 160], [0, 1, 2, 3, 2], 4, layout.READER_MAPS, layout.READER_SUMMARY
    ),
}
FIRST_ROUND = {"finder": 20_000, "reader": 18_000}  # steps
BATCH = {"finder": 32, "reader": 24}
RATE, DECAY, WARM_UP = 4e-3, 0.05, 100
COOL_DOWN = 0.6  # the rate falls to zero over this share of a round


def rate_at(step: int, ends: list[int]) -> float:
    """The rate of learning at a step, counted from 1, for rounds that stop at these `ends`."""
    start, end = next(pair for pair in pairwise([0, *ends]) if step <= pair[1])
    highest = RATE * 0.7 ** ends.index(end)  # a longer round gains from smaller steps
    return highest * min((step - start) / WARM_UP, 1, (1.01 - (step - start) / (end - start)) / COOL_DOWN)


def train(name: str, options: argparse.Namespace) -> None:
    torch.set_num_threads(max((os.cpu_count() or 1) // len(options.names), 1))
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    ends = [FIRST_ROUND[name] * 2**number for number in range(options.rounds)]
    checkpoint = options.work / f"{name}.pt"
    network = NETWORKS[name]().to(memory_format=torch.channels_last)
    kernels = [layer[0].weight for layer in network.layers.values() if isinstance(layer, torch.nn.Sequential)]
    others = [weight for weight in network.parameters() if all(weight is not kernel for kernel in kernels)]
    optimisers = Muon(kernels, RATE, DECAY), torch.optim.Adam(others, RATE, (0.9, 0.98))
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip((network, *optimisers), states):
            part.load_state_dict(state)

    batches = Batches(open_library(options.work / "library", options.heads))
    draw, score = (
        (batches.for_finder, finder_losses) if name == "finder" else (batches.for_reader, reader_losses)
    )

    def batch_for(step: int) -> Batch:
        torch.manual_seed(step)
        return draw(BATCH[name])

    # Another process draws each batch while this one learns from the last.
    to_do = range(done + 1, ends[-1] + 1)
    loader = DataLoader(to_do, None, num_workers=1, collate_fn=batch_for, multiprocessing_context="fork")
    half_precision = torch.autocast("cpu", torch.bfloat16, enabled=options.half)
    totals, start = Counter(), time.perf_counter()
    for step, (pictures, targets) in zip(to_do, loader):
        with half_precision:
            outputs = network(pictures, len(targets["head"]) if name == "reader" else None)
        losses = score({name: values.float() for name, values in outputs.items()}, targets)
        network.zero_grad()
        sum(losses.values()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate_at(step, ends)
            with half_precision:
                optimiser.step()
        totals.update({term: loss.item() / 200 for term, loss in losses.items()})
        if step % 200 == 0:
            report = "  ".join(f"{term} {total:.3f}" for term, total in totals.items())
            print(f"{name} {step}/{ends[-1]}  {time.perf_counter() - start:.0f} s  {report}", flush=True)
            totals.clear()
            states = [part.state_dict() for part in (network, *optimisers)]
            torch.save([step, *states], checkpoint.with_suffix(".part"))
            if step in ends:
                np.savez_compressed(options.work / f"{name}-{ends.index(step) + 1}.npz", **network.exported())
            checkpoint.with_suffix(".part").replace(checkpoint)
    shutil.copy(options.work / f"{name}-{options.rounds}.npz", WEIGHTS / f"{name}.npz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(NETWORKS), help="which networks; by default both")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--heads", type=int, default=25_000, help="the size of the library")
    parser.add_argument("--half", action="store_true", help="use bfloat16, which some processors do faster")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "training")
    options = parser.parse_args()
    open_library(options.work / "library", options.heads)
    # Left alone, glibc hands each step's memory back to the system, which costs a quarter of the time.
    os.environ |= {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**32)}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(partial(train, options=options), options.names))


if __name__ == "__main__":
    main()
