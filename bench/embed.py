"""`postil embed train` beside gensim at the same settings, on two threads: embed.py [ABSTRACTS].

All 33,000 abstracts take gensim some minutes. Needs POSTIL_DATA and `pip install gensim`.
"""

import gzip
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from gensim.models import KeyedVectors, Word2Vec
from prepare import DATA, ROOT, postil
from scipy.stats import spearmanr


def corpus() -> list[str]:
    """Words without concept tokens, since the rated pairs are words."""
    listed = (ROOT / "assets/prepare/stop-words.txt").read_text()
    stop = set(re.sub("#.*", "", listed).split())
    xml = b"".join(gzip.decompress(path.read_bytes()) for path in sorted((DATA / "pubmed").glob("*.xml.gz"))).decode()
    texts = (re.sub("<[^>]*>", " ", text) for text in re.findall("<Abstract>(.*?)</Abstract>", xml, re.DOTALL))
    return [" ".join(word for word in re.findall("[a-z][a-z0-9]+", text.lower()) if word not in stop) for text in texts]


def spearman(vectors: KeyedVectors, name: str) -> float:
    pairs = [line.lower().split("\t") for line in (DATA / f"similarity/{name}.txt").read_text().splitlines()]
    known = [(vectors.similarity(a, b), float(score)) for a, b, score in pairs if a in vectors and b in vectors]
    return float(spearmanr(*zip(*known, strict=True))[0])


def plurals(vectors: KeyedVectors) -> float:
    """The mean reciprocal rank of a word's plural among its neighbours, which varies less between runs."""
    words = [word for word in sorted(vectors.index_to_key) if len(word) > 3 and word + "s" in vectors]
    return float(mean(1 / vectors.rank(word, word + "s") for word in words))


def quality(vectors: KeyedVectors) -> str:
    ratings = ", ".join(f"{name} {spearman(vectors, name):.3f}" for name in ("UMNSRS-sim", "UMNSRS-rel"))
    return f"{len(vectors)} words, {ratings}, plurals {plurals(vectors):.3f}"


def main(home: Path, abstracts: int | None) -> None:
    source = home / "corpus.txt"
    source.write_text("\n".join(corpus()[:abstracts]) + "\n")
    ours = postil(home, "embed", "train", source, "-o", "vectors.bin")
    start = time.perf_counter()
    peer = Word2Vec(corpus_file=str(source), sg=1, vector_size=100, window=5, min_count=5, negative=20, workers=2)
    theirs = time.perf_counter() - start
    print(f"postil {ours:.2f} s, {quality(KeyedVectors.load_word2vec_format(home / 'vectors.bin', binary=True))}")
    print(f"gensim {theirs:.2f} s, {quality(peer.wv)}")
    print(f"{theirs / ours:.1f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else None)
