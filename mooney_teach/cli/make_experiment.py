"""`mooney-teach make-experiment`: write a perception experiment as one HTML file."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..classroom.experiment.designs import DESIGNS, EXPOSURES, KINDS, Experiment, make_experiment
from ..classroom.experiment.page import minutes, page_of
from ..classroom.stimuli.texture import roc_area, texture_evidence
from ..support.saving import as_path, write_new_file


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mooney-teach make-experiment",
        description="Write a face-or-not experiment as one HTML file, which needs no Python and no network.",
    )
    add = parser.add_argument
    add("--out", type=as_path, required=True, metavar="FILE", help="the file to write; none is overwritten")
    add(
        "--design",
        choices=list(DESIGNS),
        default="faces",
        help="faces (default): upright or inverted, lit from above or below. "
        "reveal: before and after seeing the photograph",
    )
    add("--seed", type=int, default=0, help="fixes the heads and the counterbalancing (default 0)")
    add("--heads", type=int, metavar="N", help="how many faces (default 48, 16 for reveal, or all your own)")
    add(
        "--exposure",
        type=int,
        nargs="+",
        metavar="MS",
        help=f"milliseconds for which a picture is shown (default {' '.join(map(str, EXPOSURES))})",
    )
    add("--stimuli", type=as_path, metavar="DIR", help="a folder from make-stimuli, or of two-tone faces")
    add("--consent", type=as_path, metavar="FILE", help="plain text to which each participant must agree")
    return parser


def _consent(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not plain text. Save it as a .txt file, in UTF-8") from None
    if not text.strip():
        raise ValueError(f"{path} is empty, so there would be nothing to agree to")
    return text


def _report(experiment: Experiment) -> str:
    """What was made, and whether texture gives a teacher's own foils away."""
    practice, first, *_ = experiment.lists[0]
    lines = [
        f"It tests {len(first.trials) // 2} faces, after practice on {len(practice.trials) // 2} others. "
        f"It takes about {minutes(experiment)} min, in {2 * len(experiment.lists)} groups.",
        "Give it to your class, and collect their CSV files in one folder with it, for lesson 14.",
    ]
    names = [key.removeprefix("face") for key in experiment.pictures if key.startswith("face/")][:60]
    faces, foils = ([experiment.pictures[kind + name] for name in names] for kind in KINDS)
    if len(names) >= 10 and (area := roc_area(*texture_evidence(faces, foils))) > 0.9:  # fewer say little
        lines.append(
            f"But texture alone tells the faces from their foils, with an area of {area:.2f}. So a good "
            "score need not mean that a face was seen. Compare conditions, as lesson 14 does."
        )
    return "\n".join(lines)


def main(arguments: Sequence[str]) -> None:
    """Write the page, and say where it is."""
    parser = _parser()
    options = parser.parse_args(arguments)
    out = options.out
    if out.suffix.lower() not in (".html", ".htm"):
        parser.error(f"--out must end in .html, or a browser will not open it, but it is {out}")
    try:
        consent = _consent(options.consent) if options.consent else ""
        settings = {name: getattr(options, name) for name in ("heads", "exposure", "stimuli")}
        experiment = make_experiment(options.design, options.seed, **settings)
        out.parent.mkdir(parents=True, exist_ok=True)
        written = write_new_file(out, page_of(experiment, consent).encode())
    except (ValueError, OSError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    if written != out:
        print(f"{out} exists, and was left as it is.")
    print(f"Wrote {written}.", _report(experiment))
