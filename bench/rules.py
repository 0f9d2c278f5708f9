"""`postil rules run` against GATE 9, on the same annotations. Needs Java 17 and Maven, and fails on any wrong result.

python3 bench/rules.py            random phases and gazetteers; needs no data
python3 bench/rules.py --annie    the patterns of ANNIE's named-entity rules on abstracts from POSTIL_DATA, timed
"""

import argparse
import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
POSTIL = os.environ.get("POSTIL", str(ROOT / "target/release/postil"))
GATE = ROOT / "target/gate"
Row = dict[str, Any]

WORDS = ["dose", "Dose", "of", "7", "12", "2.5", "β😀", "true"]
VALUES: list[object] = ["a", "b", "", "2", "2.0", "TRUE", 1, 2, 2.0, 2.5, True, False]
LITERALS = ["a", "b", '""', '"2"', "1", "2", "2.0", "2.5", "true", "false"]
EXPRESSIONS = ["(?i)dose", r"\\d+", r"^\\w", r"\\p{Lower}$", "(?!of).*", "a|b", r"\\s"]


def fetch_gate() -> None:
    if (GATE / "annie/creole.xml").exists():
        return
    pom = ROOT / "bench/gate/pom.xml"
    goal = ["dependency:copy-dependencies", f"-DoutputDirectory={GATE}"]
    subprocess.run(["mvn", "-B", "-q", "-f", str(pom), *goal], check=True)
    with zipfile.ZipFile(GATE / "annie-9.1.jar") as jar:
        jar.extractall(GATE / "annie")
        (GATE / "annie/creole.xml").write_bytes(jar.read("META-INF/gate/creole.xml"))


def run_gate(rows: Path, steps: list[Path | str], passes: int = 1) -> tuple[Path, float]:
    """The rows with what GATE made, and its seconds without starting, loading, reading or writing."""
    made = rows.with_suffix(".gate.jsonl")
    opens = [
        f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in ("util", "lang", "lang.reflect", "text")
    ]
    java = ["java", *opens, "-Djava.awt.headless=true", "-cp", f"{GATE}/*", str(ROOT / "bench/gate/RunGate.java")]
    done = subprocess.run(
        [*java, GATE / "annie", rows, made, str(passes), *steps], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"GATE failed:\n{done.stderr[-2000:]}")
    return made, float(done.stdout.split()[-1])


def run_postil(rows: Path, rules: Path, *options: str) -> tuple[Path, float]:
    """As run_gate, but the seconds are the whole command's, on one core."""
    made, core = rows.with_suffix(".postil.jsonl"), str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", core, POSTIL, "rules", "run", str(rules), str(rows), "--format", "jsonl", *options]
    with made.open("wb") as out:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"Postil failed:\n{done.stderr[-2000:]}")
    return made, seconds


def agrees(name: str, gates: Path, postils: Path, kind: str, bar: float) -> bool:
    """Compares the annotations of one type as sets, since GATE repeats a firing for each path to it."""

    def annotations(path: Path) -> set[str]:
        rows = map(json.loads, path.read_bytes().splitlines())
        return {json.dumps([r["id"], a], sort_keys=True) for r in rows for a in r["annotations"] if a["type"] == kind}

    theirs, ours = annotations(gates), annotations(postils)
    f1 = 200 * len(theirs & ours) / (len(theirs) + len(ours))
    print(f"{name}: F1 {f1:.3f} on GATE's {len(theirs)} annotations")
    for annotation in sorted(theirs ^ ours)[:5]:
        print("  only", "GATE" if annotation in theirs else "Postil", annotation)
    return f1 >= bar


def write_rows(path: Path, rows: list[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def random_test(kinds: list[str], depth: int = 1) -> str:
    kind, pick = random.choice(kinds), random.choice
    relation = pick(["contains", "within", "notContains", "notWithin"])
    return pick(
        [
            kind,
            kind,
            kind,
            f"{kind}.f {pick(['==', '!=', '!=', '<', '<=', '>', '>='])} {pick(LITERALS)}",
            f"{kind}{pick(['@string', '@cleanString', '@length'])} {pick(['!=', '<', '>='])} {pick(['4', '7.0', 'of'])}",
            f'{kind}{pick([".f", "@string"])} {pick(["=~", "!~", "==~", "!=~"])} "{pick(EXPRESSIONS)}"',
            f"{kind} {relation} {{{random_test(['Word', 'X', 'Y'], depth - 1)}}}" if depth >= 0 else kind,
        ]
    )


def random_sequence(kinds: list[str], depth: int) -> str:
    """One part is always required: GATE may never finish a rule that can match nothing."""

    def part(repeats: list[str]) -> str:
        if depth and random.random() < 0.3:
            inside = f"{random_sequence(kinds, depth - 1)} | {random_sequence(kinds, depth - 1)}"
        else:
            tests = ["!" * (random.random() < 0.2) + random_test(kinds) for _ in range(random.choice([1, 1, 1, 2, 3]))]
            inside = "{" + ", ".join(tests) + "}"
        return f"({inside}){random.choice(repeats)}"

    parts = [part(["", "", "+", "[1,2]", "[2]"])] + [part(["", "?", "*", "[0]"]) for _ in range(random.randint(0, 1))]
    return " ".join(random.sample(parts, len(parts)))


def random_phase(number: int) -> str:
    """GATE breaks some ties by chance, so first and once get one rule on words, and only brill and all mark parts."""
    control = random.choice(["appelt", "brill", "all", "first", "once"])
    kinds = ["Word"] if control in ("first", "once") else random.sample(["Word", "X", "Y"], random.randint(1, 3))
    options = f"control = {control} negationGrouping = {random.choice(['true', 'false'])}"
    phase = f"Phase: P{number}\nInput: {' '.join(kinds)}\nOptions: {options}\n"
    for rule in range(1 if control in ("first", "once") else 3):
        pattern = f"(({random_sequence(kinds, 1)}):head ({random_sequence(kinds, 0)})?):all"
        head = ", head = :head@cleanString" if control in ("brill", "all") else ""
        phase += f"Rule: R{rule} Priority: {random.randint(0, 1)} {pattern}\n"
        phase += f"--> :all.Match = {{phase = {number}, rule = {rule}, units = :all@length{head}}}\n"
    return phase


def random_text(words: int, gaps: list[str]) -> str:
    return "".join(random.choice(WORDS) + random.choice(gaps) for _ in range(words))


def random_row(number: int) -> Row:
    text = random_text(7, [" ", " ", "\n "])
    words = [word.span() for word in re.finditer(r"\S+", text)]
    spans = [("Word", *span) for span in words]
    for first in random.choices(range(len(words)), k=5):
        spans.append((random.choice("XY"), words[first][0], random.choice(words[first : first + 3])[1]))
    features = [{"f": random.choice(VALUES)} if random.random() < 0.85 else {} for _ in spans]
    given = [
        {"type": kind, "start": a, "end": b, "features": f} for (kind, a, b), f in zip(spans, features, strict=True)
    ]
    return {"id": number, "text": text, "annotations": given}


def compare_phases(folder: Path) -> bool:
    grammar, rows = folder / "random.jape", write_rows(folder / "random.jsonl", [random_row(n) for n in range(40)])
    grammar.write_text("\n".join(random_phase(number) for number in range(300)))
    return agrees("random phases", run_gate(rows, [grammar])[0], run_postil(rows, grammar)[0], "Match", 100)


def compare_gazetteers(folder: Path) -> bool:
    lists = {"a.lst": "one", "b.lst": "two:minor", "c.lst": "three::en"}
    for name in lists:
        entries = [random_text(random.randint(1, 3), [" "]).strip() + random.choice(["", ":f=x"]) for _ in range(20)]
        (folder / name).write_text("\n".join(entries), encoding="utf-8")
    (folder / "lists.def").write_text("\n".join(f"{name}:{types}" for name, types in lists.items()))
    (folder / "pack.toml").touch()
    (folder / "main.jape").write_text("Phase: P Input: Lookup Rule: R {Lookup} --> {}")
    texts: list[Row] = [{"id": n, "text": random_text(60, [" ", " ", "", "-", " \n\u00a0"])} for n in range(40)]
    rows = write_rows(folder / "texts.jsonl", texts)
    gates, postils = run_gate(rows, [folder / "lists.def"])[0], run_postil(rows, folder, "--all")[0]
    return agrees("random gazetteers", gates, postils, "Lookup", 100)


def without_java(path: Path) -> str:
    """A grammar as one file, in which each rule only marks its match."""
    quoted_or_comment = r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'
    text = re.sub(quoted_or_comment, lambda found: found[1] or " ", path.read_text("utf-8-sig"), flags=re.DOTALL)
    if "Phases:" in text:
        return "\n".join(without_java(path.parent / f"{name}.jape") for name in text.split("Phases:")[1].split())
    parts = []
    for part in re.split(r"(?im)^\s*(?=(?:phase|rule|macro):)", text)[1:]:
        if rule := re.match(r"(?is)(rule:\s*([\w-]+)\s*(?:priority:\s*-?\d+)?)(.*?)-->", part):
            parts.append(f'{rule[1]} ({rule[3]}):matched --> :matched.Match = {{rule = "{rule[2]}"}}')
        elif not re.match(r"(?is)macro:\s*\w+\s*(:|\{.*;\s*\})", part):
            parts.append(part)
    return "\n".join(parts)


def compare_annie(folder: Path) -> bool:
    with gzip.open(Path(os.environ["POSTIL_DATA"]) / "topics/ohsumed.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [{"id": number, "text": json.loads(line)["text"]} for number, line in enumerate(lines) if number < 1000]
    annie = GATE / "annie/resources"
    steps: list[Path | str] = ["tokeniser.DefaultTokeniser", annie / "gazetteer/lists.def", "splitter.SentenceSplitter"]
    rows, _ = run_gate(write_rows(folder / "abstracts.jsonl", texts), [*steps, "POSTagger", annie / "NE/main.jape"])
    grammar = folder / "annie.jape"
    grammar.write_text(without_java(annie / "NE/main.jape"), encoding="utf-8")
    (gates, theirs), (postils, ours) = run_gate(rows, [grammar], passes=2), run_postil(rows, grammar)
    words = sum(len(row["text"].split()) for row in texts)
    print(f"{words} words: warm GATE {theirs:.2f} s, Postil {ours:.2f} s, {theirs / ours:.1f} times as fast")
    return agrees("ANNIE's patterns", gates, postils, "Match", 99.95)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--annie", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    fetch_gate()
    comparisons = [compare_annie] if arguments.annie else [compare_phases, compare_gazetteers]
    with tempfile.TemporaryDirectory() as folder:
        results = [compare(Path(folder)) for compare in comparisons]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
