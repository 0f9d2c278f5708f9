//! Citing papers of the library, and being warned of retracted ones.

use insta::assert_snapshot;

use super::client::{Client, edited, position_of, underlined, uri};
use crate::support::Scratch;

const PAPERS: &str = "\
PMID- 11111111
DP  - 2001
TI  - Magnesium & migraine: an invented trial.
AB  - Magnesium prevented migraine.
FAU - Example, Ann
TA  - J Invent
LID - 10.1000/good_(1) [doi]

PMID- 22222222
DP  - 2002
TI  - Magnesium cures migraine: an invented retraction.
PT  - Retracted Publication
LID - 10.1000/bad [doi]
";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("papers.nbib", PAPERS);
    scratch.run(&["init"]);
    scratch.run(&["library", "add", "papers.nbib"]);
    scratch
}

/// The document after its writer takes the first paper on offer.
fn cite(scratch: &Scratch, name: &str, text: &str) -> String {
    let (mut client, file) = (Client::start(scratch), uri(&scratch.path(name)));
    client.open(&file, text);
    let offered = client.actions(&file, position_of(text, "helps"));
    let offered: Vec<_> =
        offered.iter().filter(|action| action["title"].as_str().unwrap().starts_with("Cite")).collect();
    assert_eq!(offered.len(), 1, "a retracted paper is not offered");
    if offered[0].get("command").is_some() {
        client.execute(offered[0]);
        client.execute(offered[0]);
    }
    edited(text, offered[0])
}

#[test]
fn a_document_without_a_bibliography_gets_one() {
    let scratch = project();
    assert_eq!(
        cite(&scratch, "a.qmd", "---\r\ntitle: A\r\n---\r\nMagnesium helps migraine. More."),
        "---\r\ntitle: A\r\nbibliography: references.bib\r\n---\r\nMagnesium helps migraine [@example2001magnesium]. More."
    );
    let bibliography = scratch.read("references.bib");
    assert_snapshot!(bibliography, @r"
    @article{example2001magnesium,
      author = {Example, Ann},
      title = {{Magnesium \& migraine: an invented trial}},
      journal = {J Invent},
      year = {2001},
      doi = {10.1000/good_(1)},
      pmid = {11111111},
    }
    ");
    assert_snapshot!(cite(&scratch, "a.tex", "\\documentclass{article}\n\\begin{document}\nMagnesium helps migraine.\n\\end{document}"), @r"
    \documentclass{article}
    \begin{document}
    Magnesium helps migraine~\cite{example2001magnesium}.
    \bibliographystyle{plain}
    \bibliography{references}
    \end{document}
    ");
    assert_eq!(scratch.read("references.bib"), bibliography);
    assert_eq!(cite(&scratch, "a.txt", "Magnesium helps migraine."), "Magnesium helps migraine (PMID: 11111111).");
}

#[test]
fn the_key_that_the_bibliography_has_is_used() {
    for entry in ["@Article{mine,\n  DOI = {10.1000/GOOD\\_(1)},\n}", "@article{mine, pmid = \"11111111\"}"] {
        let scratch = project();
        scratch.write("refs/all.bib", entry);
        scratch.write("_quarto.yml", "bibliography:\n  - refs/all.bib\n");
        scratch.write("main.tex", "\\documentclass{book}\\addbibresource{refs/all.bib}\\input{parts/one}");
        assert_eq!(cite(&scratch, "parts/one.qmd", "Magnesium helps migraine."), "Magnesium helps migraine [@mine].");
        assert_eq!(
            cite(&scratch, "parts/one.tex", "Magnesium helps migraine."),
            "Magnesium helps migraine~\\cite{mine}."
        );
        assert_eq!(scratch.read("refs/all.bib"), entry);
    }
}

#[test]
fn a_new_entry_is_appended_under_a_free_key() {
    let scratch = project();
    let other = "@book{Example2001Magnesium,\r\n  title = {Another}\r\n}";
    scratch.write("own.bib", other);
    let cited = cite(&scratch, "a.md", "---\nbibliography: \"own.bib\"\n---\nMagnesium helps migraine.");
    assert!(cited.ends_with("migraine [@example2001magnesium-2]."), "{cited}");
    assert!(scratch.read("own.bib").starts_with(&format!("{other}\r\n\r\n@article{{example2001magnesium-2,\r\n")));
}

#[test]
fn a_bibliography_outside_the_project_is_not_written() {
    let scratch = project();
    let text = "---\nbibliography: ../outside.bib\n---\nMagnesium helps migraine.";
    let (mut client, file) = (Client::start(&scratch), uri(&scratch.path("a.md")));
    client.open(&file, text);
    let action = client.action(&file, position_of(text, "helps"), "Cite");
    assert!(
        action.get("command").is_none()
            && action["disabled"]["reason"].as_str().unwrap().contains("inside the project")
    );
}

#[test]
fn a_retracted_paper_is_flagged_however_it_is_cited() {
    let scratch = project();
    scratch.write(
        "a.bib",
        "@article{bad, doi = {10.1000/bad}}\n@article{good, pmid = {11111111}}\n@book{other, title = {A {B}ook}}",
    );
    let mut client = Client::start(&scratch);
    let text = "---\nbibliography: a.bib\n---\nSee [@good; @bad; @other], PMID: 11111111, 22222222 (https://doi.org/10.1000/BAD).";
    let file = uri(&scratch.write("a.md", text));
    assert_eq!(underlined(text, &client.open(&file, text), "retraction"), ["bad", "22222222", "10.1000/BAD"]);
    assert_snapshot!(["good;", "bad;", "other"].map(|key| client.hover(&file, position_of(text, key))).join("\n=====\n"), @r"
    [Magnesium \& migraine: an invented trial.](https://pubmed.ncbi.nlm.nih.gov/11111111/) (Example 2001, J Invent)

    Magnesium prevented migraine.
    =====
    **This paper has been retracted.**

    [Magnesium cures migraine: an invented retraction.](https://pubmed.ncbi.nlm.nih.gov/22222222/) (PMID 22222222, 2002)
    =====
    **A Book**

    This paper is not in your library, so Postil cannot tell whether it is retracted.
    ");
    assert_eq!(
        scratch.rows(&["check", "a.md", "--only", "retraction", "--format", "jsonl"])[0]["findings"][0]["pmid"],
        22222222
    );

    let text = "\\citep[p.~2]{good, bad} % \\cite{bad} PMID 22222222\n\\bibliography{a}";
    assert_eq!(underlined(text, &client.open(&uri(&scratch.path("a.tex")), text), "retraction"), ["bad"]);
}

#[test]
fn a_chapter_is_not_given_a_citation_that_would_not_build() {
    let scratch = project();
    let (mut client, file, text) =
        (Client::start(&scratch), uri(&scratch.path("one.tex")), "Magnesium helps migraine.");
    client.open(&file, text);
    let action = client.action(&file, position_of(text, "helps"), "Cite");
    assert!(action["disabled"]["reason"].as_str().unwrap().contains("no main file"), "{action}");
}
