"""The library beside pubmed_parser, and at scale. Needs POSTIL_DATA, and `cargo build --release` first.

python3 bench/library.py                           two real files, beside pubmed_parser (pip install pubmed-parser)
python3 bench/library.py 400000 4000000            generated libraries of these sizes, in target/ until they are timed
python3 bench/library.py 40000000 --no-abstracts
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
POSTIL = os.environ.get("POSTIL", str(ROOT / "target/release/postil"))


def ours(files: list[Path]) -> tuple[float, int]:
    """Seconds up to the first answered search, and its count."""
    with tempfile.TemporaryDirectory() as home:
        start = time.perf_counter()
        commands: list[list[str]] = [
            ["add", *map(str, files)],
            ["search", "all[sb]", "--format", "json"],
        ]
        for command in commands:
            environment = {**os.environ, "POSTIL_HOME": home}
            done = subprocess.run(
                [POSTIL, "library", *command],
                cwd=home,
                env=environment,
                capture_output=True,
                check=True,
            )
        return time.perf_counter() - start, json.loads(done.stdout)["count"]


def beside_peer() -> None:
    files = sorted(Path(os.environ["POSTIL_DATA"], "pubmed").resolve().glob("*.xml.gz"))
    seconds, count = min(ours(files) for _ in range(3))
    parse = importlib.import_module("pubmed_parser").parse_medline_xml
    start = time.perf_counter()
    pmids = {row["pmid"] for file in files for row in parse(str(file)) if not row["delete"]}
    peer = time.perf_counter() - start
    print(f"Postil {seconds:.2f} s, pubmed_parser {peer:.1f} s: {peer / seconds:.1f} times as fast")
    if len(pmids) != count:
        sys.exit(f"Postil holds {count} records, and pubmed_parser read {len(pmids)}")


def at_scale(records: int, options: list[str]) -> None:
    example = [
        "cargo",
        "run",
        "-q",
        "--release",
        "-p",
        "postil-library",
        "--example",
        "library_scale",
        "--",
    ]
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
        for step in [
            ["build", folder, str(records), *options],
            ["read", folder],
            ["update", folder],
        ]:
            print(f"{step[0]}, at {records:,} records:", flush=True)
            subprocess.run([*example, *step], cwd=ROOT, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int)
    parser.add_argument("--no-abstracts", action="store_true")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        at_scale(size, ["--no-abstracts"] if arguments.no_abstracts else [])
    if not arguments.sizes:
        beside_peer()
