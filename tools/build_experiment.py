"""Store the pictures of lesson 01's experiment, so that it starts at once and is the same on every computer.

With no arguments it draws them, which is due whenever the simulator, the scrambler or the networks change.
The model can read a released page's answers only while that page's pictures are stored too, so keep them:

    python tools/build_experiment.py --page PAGE.html --name lesson01-0.2.0
"""

import argparse
import json
from pathlib import Path

from mooney_teach.classroom.experiment import designs, pictures
from mooney_teach.support.progress import text_bar


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--page", type=Path, help="take the pictures from a page of make-experiment")
    parser.add_argument("--name", default=pictures.DEFAULT.stem, help="of the file to write")
    options = parser.parse_args()
    if options.page:
        made = pictures.read_pictures(options.page)
    else:
        heads = [f"head{number + 1:02}" for number in range(designs.DESIGNS["faces"])]
        made = pictures.synthetic_pictures(heads + designs.PRACTICE, 0, pictures.LIGHTS, text_bar)
    addresses = {name: pictures.address(picture) for name, picture in made.items() if picture.dtype == bool}
    text = json.dumps(addresses, indent=0, sort_keys=True)
    (pictures.STORED / f"{options.name}.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
