"""Score `quits scan` on a folder of pictures, against the labels*.tsv files beside them.

A label's columns are file, total, currency, date and items, and `?` stands for unknown.
"""

import argparse
import csv
import json
import random
import resource
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image

UNKNOWN = ("?", "", None)
TABLE_COLOUR = (120, 90, 60)
MOST_DEGREES = 12


def labels_in(folder):
    """A later file's label for a picture replaces an earlier one's."""
    labels = {}
    for table in sorted(folder.glob("labels*.tsv")):
        rows = csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t")
        labels |= {row["file"]: row for row in rows}
    return [labels[file] for file in sorted(labels)]


def tilted(file, chance, folder):
    """A copy that lies askew on a table. One in four is also on its side or upside down."""
    degrees = chance.choice((-1, 1)) * chance.uniform(2, MOST_DEGREES)
    if chance.random() < 1 / 4:
        degrees += chance.choice((90, 180, 270))
    with Image.open(file) as flat:
        turned = flat.convert("RGB").rotate(
            degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=TABLE_COLOUR
        )
    turned.save(copy := folder / f"{file.stem}.jpg", quality=85)
    return copy


def scanned(file):
    """The time is that of the whole command, with the start of both its processes."""
    started = time.perf_counter()
    command = (Path(sys.executable).with_name("quits"), "scan", file)
    output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    return json.loads(output), time.perf_counter() - started


def marks(label, read):
    """Whether each measure came out true, for those that the label can judge."""
    found = {}
    if label["total"] not in UNKNOWN:
        is_right = read["total"] is not None and Decimal(read["total"]) == Decimal(label["total"])
        found["The right total comes first"] = is_right
        found["`sure`"] = read["sure"]
        found["`sure`, and wrong"] = read["sure"] and not is_right
    if label["items"] not in UNKNOWN and "?" not in label["items"]:
        # A line that costs nothing is no item of a bill.
        prices = sorted(filter(None, map(Decimal, label["items"].split())))
        if len(prices) > 1:
            is_right = prices == sorted(Decimal(item["amount"]) for item in read["items"])
            found["Every item's price right, where there are several"] = is_right
    for field in ("currency", "date"):
        if label[field] not in UNKNOWN:
            found[f"The {field} is right"] = read[field] == label[field]
            found[f"The {field} is given, and wrong"] = read[field] not in (None, label[field])
    return found


def print_table(all_marks):
    print("| Measure | Receipts | Share |\n| --- | --- | --- |")
    for measure in dict.fromkeys(name for each in all_marks for name in each):
        judged = [each[measure] for each in all_marks if measure in each]
        print(f"| {measure} | {sum(judged)} of {len(judged)} | {sum(judged) / len(judged):.0%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tilt", type=float, default=0, help="the share of pictures to tilt")
    parser.add_argument("--seed", type=int, default=1, help="which ones, and how far")
    parser.add_argument("--each", action="store_true", help="also print each label and reading")
    options = parser.parse_args()
    if not (labels := labels_in(options.folder)):
        parser.error(f"{options.folder} has no labels*.tsv with a row")
    chance = random.Random(options.seed)
    to_tilt = chance.sample(labels, round(options.tilt * len(labels)))
    all_marks, times = [], []
    with TemporaryDirectory() as copies:
        for label in labels:
            file = options.folder / label["file"]
            read, seconds = scanned(
                tilted(file, chance, Path(copies)) if label in to_tilt else file
            )
            all_marks.append(marks(label, read))
            times.append(seconds)
            if options.each:
                each = {"label": label, "tilted": label in to_tilt, "read": read}
                print(json.dumps(each), file=sys.stderr)
    print_table(all_marks)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    peak_mb = peak * (1 if sys.platform == "darwin" else 1024) / 10**6
    print(f"\n{len(labels)} pictures, {len(to_tilt)} of them tilted.")
    print(f"Median {median(times):.1f} s, longest {max(times):.1f} s, at most {peak_mb:.0f} MB.")


if __name__ == "__main__":
    main()
