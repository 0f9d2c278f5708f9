"""The main job through both interfaces, with every kind of finding on and a library of 30,000 records.

Needs POSTIL_DATA. POSTIL names the binary, if not the release build.
"""

import gzip
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

POSTIL = os.environ.get("POSTIL", str(Path(__file__).resolve().parent.parent / "target/release/postil"))
DATA = Path(os.environ["POSTIL_DATA"]).resolve()
TYPED = "Neither verapamil nor aspirin eased the cluster headache of these patients. "
Message = dict[str, Any]


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def postil(*arguments: object) -> None:
    subprocess.run([POSTIL, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


class Editor:
    def __init__(self) -> None:
        self.server = subprocess.Popen([POSTIL, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document: Message = {"uri": Path("draft.md").resolve().as_uri(), "version": 0}

    def send(self, method: str, params: Message, **more: object) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait_for(self, mark: bytes) -> None:
        """Leaves the replies unparsed, so that the time is the server's."""
        assert self.server.stdout
        while mark not in self.server.stdout.read(2 + int(self.server.stdout.readline().split()[1])):
            pass

    def request(self, method: str, params: Message) -> None:
        self.send(method, params, id="awaited")
        self.wait_for(b'"id":"awaited"')

    def open(self, text: str) -> None:
        self.request("initialize", {"capabilities": {}})
        self.send("initialized", {})
        self.send("textDocument/didOpen", {"textDocument": self.document | {"languageId": "markdown", "text": text}})
        self.wait_for(b'"version":0')

    def type(self, at: Message, letter: str) -> None:
        self.document["version"] += 1
        change = {"range": {"start": at, "end": at}, "text": letter}
        self.send("textDocument/didChange", {"textDocument": self.document, "contentChanges": [change]})
        self.wait_for(b'"version":%d' % self.document["version"])


def in_the_editor(abstracts: list[str], words: int) -> None:
    totals = itertools.accumulate(len(text.split()) for text in abstracts)
    paragraphs = [text for text, total in zip(abstracts, totals, strict=True) if total <= words]
    start, editor = time.perf_counter(), Editor()
    editor.open("\n\n".join(paragraphs))
    print(f"{words:,} words: first diagnostics {1000 * (time.perf_counter() - start):.0f} ms after launch")
    places = [{"line": len(paragraphs) // 2 * 2, "character": column} for column in range(len(TYPED))]
    times = {"keystroke": [milliseconds(partial(editor.type, *key)) for key in zip(places, TYPED, strict=True)]}
    for method in ("hover", "codeLens", "codeAction"):
        requests = [
            {"textDocument": editor.document, "position": at, "range": {"start": at, "end": at}} for at in places
        ]
        ask = partial(editor.request, f"textDocument/{method}")
        times[method] = [milliseconds(partial(ask, one | {"context": {"diagnostics": []}})) for one in requests]
    print("  p95:", ", ".join(f"{name} {statistics.quantiles(ms, n=20)[-1]:.1f} ms" for name, ms in times.items()))
    editor.server.kill()
    editor.server.wait()


def on_the_command_line(abstracts: list[str]) -> None:
    Path("one.txt").write_text(abstracts[0])
    print(f"check, one abstract: {min(milliseconds(partial(postil, 'check', 'one.txt')) for _ in range(5)):.0f} ms")
    rows = [json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(abstracts * 10)]
    Path("many.jsonl").write_text("".join(rows))
    seconds = milliseconds(partial(postil, "check", "many.jsonl", "--format", "jsonl")) / 1000
    print(f"check, {len(rows):,} abstracts: {len(rows) / seconds:,.0f} a second")


if __name__ == "__main__":
    with gzip.open(DATA / "topics/genia.jsonl.gz", "rt", encoding="utf-8") as file:
        texts = [" ".join(json.loads(row)["text"].split()) for row in file]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["POSTIL_HOME"] = folder
        postil("init", "--for", "writing,annotating,rules")
        postil("library", "add", DATA / "pubmed/pubmed20n0014.xml.gz")
        for size in (5_000, 100_000):
            in_the_editor(texts, size)
        on_the_command_line(texts)
