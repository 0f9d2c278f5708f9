"""Concept recognition: accuracy on dev after learning from train alone, and speed beside pyahocorasick.

Needs POSTIL_DATA and `pip install pyahocorasick`. POSTIL names the binary, if not the release build.
"""

import gzip
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import ahocorasick

ROOT = Path(__file__).resolve().parent.parent
POSTIL = os.environ.get("POSTIL", str(ROOT / "target/release/postil"))
DATA = Path(os.environ["POSTIL_DATA"]).resolve()
CORPORA = ["bc5cdr", "ncbi-disease"]


def postil(home: Path, *arguments: object) -> float:
    """Runs a command with its output in home/out, and returns its seconds."""
    with (home / "out").open("wb") as out:
        start = time.perf_counter()
        command = [POSTIL, *map(str, arguments)]
        subprocess.run(command, cwd=home, env=os.environ | {"POSTIL_HOME": str(home)}, stdout=out, check=True)
        return time.perf_counter() - start


def gold(corpus: str, split: str) -> Path:
    return DATA / f"concepts/{corpus}-{split}.pubtator.gz"


def accuracy(home: Path) -> None:
    postil(home, "vocab", "learn", "--from-scratch", *(gold(corpus, "train") for corpus in CORPORA))
    for corpus in CORPORA:
        postil(home, "vocab", "eval", gold(corpus, "dev"), "--errors", 0)
        print(f"{corpus}, dev\n{(home / 'out').read_text()}", end="")


def lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(file)


def speed(home: Path) -> None:
    rows = [row for name in ("ohsumed", "genia") for row in lines(DATA / f"topics/{name}.jsonl.gz")]
    texts = [f"{number}. {json.loads(row)['text']}" for number, row in enumerate(rows * 10)]
    source = home / "abstracts.jsonl"
    source.write_text("".join(json.dumps({"id": str(at), "text": text}) + "\n" for at, text in enumerate(texts)))
    automaton = ahocorasick.Automaton()
    for table in ("descriptors", "supplementary"):
        for row in lines(ROOT / f"assets/mesh/{table}.tsv.gz"):
            _, name, terms, *_ = row.lower().split("\t")
            for term in filter(None, [name, *terms.split("|")]):
                automaton.add_word(term, 1)
    automaton.make_automaton()

    def scan() -> float:
        start = time.perf_counter()
        for text in texts:
            list(automaton.iter_long(text.lower()))
        return time.perf_counter() - start

    ours = min(postil(home, "check", source, "--only", "concept", "--format", "jsonl") for _ in range(3))
    theirs = min(scan() for _ in range(3))
    print(f"{len(texts)} abstracts, {sum(map(len, texts)) / 1e6:.0f} MB")
    print(f"postil check {ours:.2f} s, pyahocorasick's scan alone {theirs:.2f} s: {theirs / ours:.1f} times")


if __name__ == "__main__":
    for measure in (accuracy, speed):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))
