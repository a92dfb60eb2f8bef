"""python -m tests.fuzz sentences|receipts --seconds 600 --seed 1. It exits with 1 on any find."""

import argparse
import sys
import time
from importlib import import_module

from tests.fuzz.driver import Run

parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
parser.add_argument("fuzzer", choices=["sentences", "receipts"])
parser.add_argument("--seconds", type=float, default=60)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

run = Run(import_module(f"tests.fuzz.{options.fuzzer}"), options.seed)
until = time.monotonic() + options.seconds
while time.monotonic() < until:
    run.try_one()

report = [f"{rule}\n  {case}\n  {seen}" for rule, kept in run.finds.items() for case, seen in kept]
report += [f"{count:9,}  {ending}" for ending, count in sorted(run.tally.items())]
report += [f"{run.tally.total():9,}  cases in {time.process_time():.0f} s of processor time\n"]
sys.stdout.write("\n".join(report))
sys.exit(bool(run.finds))
