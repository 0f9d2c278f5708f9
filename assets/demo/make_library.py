"""make_library.py BASELINE.xml.gz: writes library.nbib.gz beside this script, with PMID, year, title and headings."""

import gzip
import re
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse


def text_at(parent: Element, path: str) -> str:
    return " ".join(" ".join("".join(found.itertext()) for found in parent.iterfind(path)).split())


def citation(record: Element) -> str:
    years = re.findall(r"\d{4}", text_at(record, "Article/Journal/JournalIssue/PubDate"))
    lines = [
        f"PMID- {text_at(record, 'PMID')}",
        f"DP  - {years[0]}",
        f"TI  - {text_at(record, 'Article/ArticleTitle')}",
    ]
    for heading in record.iterfind("MeshHeadingList/MeshHeading"):
        star = "*" if any(part.get("MajorTopicYN") == "Y" for part in heading) else ""
        lines.append(f"MH  - {star}{text_at(heading, 'DescriptorName')}")
    return "\n".join(lines) + "\n"


with gzip.open(sys.argv[1]) as xml:
    citations = [citation(element) for _, element in iterparse(xml) if element.tag == "MedlineCitation"]
Path(__file__).with_name("library.nbib.gz").write_bytes(gzip.compress("\n".join(citations).encode(), mtime=0))
