"""`postil prepare`: abstracts a second from the library, from JSON Lines and from PubTator.

Needs POSTIL_DATA. POSTIL names the binary, if not the release build.
"""

import gzip
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
POSTIL = os.environ.get("POSTIL", str(ROOT / "target/release/postil"))
DATA = Path(os.environ["POSTIL_DATA"]).resolve()


def postil(home: Path, *arguments: object) -> float:
    """Runs a command on two threads with its output in home/out, and returns its seconds."""
    with (home / "out").open("wb") as out:
        start = time.perf_counter()
        command = [POSTIL, *map(str, arguments), "--threads", "2"]
        environment = os.environ | {"POSTIL_HOME": str(home)}
        subprocess.run(command, cwd=home, env=environment, stdout=out, stderr=subprocess.PIPE, check=True)
        return time.perf_counter() - start


def add_library(home: Path) -> None:
    postil(home, "library", "add", *sorted((DATA / "pubmed").glob("*.xml.gz")))


def measure(home: Path, name: str, *arguments: object) -> None:
    seconds = min(postil(home, "prepare", *arguments) for _ in range(3))
    lines = (home / "out").read_bytes().count(b"\n")
    print(f"{name}: {lines} abstracts in {seconds:.2f} s, {lines / seconds:.0f} a second")


def main(home: Path) -> None:
    add_library(home)
    measure(home, "library")
    measure(home, "library, paper", "--preset", "paper")

    postil(home, "library", "search", "all[sb]", "--format", "jsonl")
    records = map(json.loads, (home / "out").read_bytes().splitlines())
    rows = ({"id": one["pmid"], "text": f"{one['title']} {one['abstract']}"} for one in records if one["abstract"])
    (home / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    measure(home, "JSON Lines", "rows.jsonl")

    sample = gzip.decompress((DATA / "pubtator/ptc2020-sample.pubtator.gz").read_bytes())
    (home / "many.pubtator").write_bytes((sample + b"\n") * 150)
    measure(home, "PubTator, one sample 150 times, paper", "many.pubtator", "--preset", "paper")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
