//! What is left of a document for a reader. `▒` is something opaque, and each line is a paragraph.

use insta::assert_snapshot;
use postil_text::filler::OPAQUE;
use postil_text::{Markup, Paragraph, Prose, Span, visible};
use proptest::prelude::*;

fn shown(prose: &Prose) -> String {
    let paragraph = |span: &Span| {
        let mut characters: Vec<char> = prose.masked()[*span].replace(char::from(OPAQUE), "▒").chars().collect();
        characters.dedup_by(|a, b| a == b && *a == '▒');
        visible(&String::from_iter(characters)).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    prose.paragraphs().iter().map(paragraph).collect::<Vec<_>>().join("\n")
}

const QUARTO: &str = r#"---
title: Mice
---

# Results {#sec-results}

In **heart** failure [@li2020, p. 2], TNF-$\alpha$ rose by $x^2$ (see [the *liver*](kidney.md) and @fig-lung).
> Sj&ouml;gren syndrome
> needs `insulin` and H~2~O.<!-- cancer -->

::: {.callout-note}
Give [aspirin]{.drug}[^1] as at https://example.org/asthma.
:::

```{r}
plot(rats)
```

- first item
- second {{< var dose >}} item

| drug | effect |
|---|---|
| morphine | sleep |

[^1]: A footnote on gout.
"#;

const LATEX: &str = r#"\documentclass{article}
\newcommand{\drug}{insulin}
\begin{document}
\section*{Heart \emph{failure}}\label{sec:liver}
\drug{} lowers TNF-$\alpha$~\cite<see>[p.~2]{cancer20} % liver
% a whole line of comment
in Sj\"ogren syndrome, by 5\% (\textbf{CO$_2$}, \(p < 0.05\)).

\iffalse \figurename{} asthma \fi

\begin{equation} lung = 1 \end{equation}
\begin{itemize}
\item See \href{https://example.org}{the kidney}. \todo{ask about gout}
\end{itemize}
\end{document}
stroke"#;

const CLINICAL: &str = "Admission Date: [**2101-3-4**]
HISTORY OF PRESENT ILLNESS:
Mr. [**Last Name 12**] is a 67-year-old man with a history of congestive heart
Failure who presents with chest pain. He was seen on the ward by the team of
Dr. [**Name**] and felt better.
Medications on admission:
1. Aspirin 81 mg daily
2. Metoprolol 25mg b.i.d.

lisinopril 10 mg daily
warfarin 2 mg at night
Allergies: penicillin";

#[test]
fn markdown_keeps_only_its_prose() {
    assert_snapshot!(shown(&Prose::new(QUARTO, Markup::Markdown)), @"
    Results
    In heart failure ▒, TNF-α rose by ▒ (see the liver and ▒).
    Sjögren syndrome needs ▒ and H2O.
    Give aspirin▒ as at ▒.
    first item
    second ▒ item
    drug
    effect
    morphine
    sleep
    A footnote on gout.
    ");
}

#[test]
fn latex_keeps_only_its_prose() {
    assert_snapshot!(shown(&Prose::skipping(LATEX, Markup::Latex, &["todo".into()])), @"
    Heart failure
    ▒ lowers TNF-α ▒ in Sjögren syndrome, by 5% (CO2, ▒).
    See the kidney. ▒
    ");
}

#[test]
fn a_clinical_note_is_cut_at_headers_and_list_items_but_not_at_wraps() {
    assert_snapshot!(shown(&Prose::new(CLINICAL, Markup::Plain)), @"
    Admission Date: ▒
    HISTORY OF PRESENT ILLNESS:
    Mr. ▒ is a 67-year-old man with a history of congestive heart Failure who presents with chest pain. He was seen on the ward by the team of Dr. ▒ and felt better.
    Medications on admission:
    1. Aspirin 81 mg daily
    2. Metoprolol 25mg b.i.d.
    lisinopril 10 mg daily
    warfarin 2 mg at night
    Allergies: penicillin
    ");
    assert_eq!(
        shown(&Prose::new(CLINICAL, Markup::Markdown)).lines().nth(2),
        shown(&Prose::new(CLINICAL, Markup::Plain)).lines().nth(2)
    );
}

const FIXTURES: [(&str, Markup); 3] = [(QUARTO, Markup::Markdown), (LATEX, Markup::Latex), (CLINICAL, Markup::Plain)];

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for (source, markup) in FIXTURES {
        for saved in [source.replace('\n', "\r\n"), source.replace('\n', "\r"), format!("\u{feff}{source}")] {
            assert_eq!(shown(&Prose::new(&saved, markup)), shown(&Prose::new(source, markup)), "{saved:?}");
        }
    }
}

#[test]
fn a_replacement_leaves_the_markup_whole() {
    for (markup, source, expected) in [
        (Markup::Markdown, "in **heart** failure.", "in HF."),
        (Markup::Markdown, "in **heart failure**.", "in **HF**."),
        (Markup::Markdown, "*in heart* failure.", "*in HF*."),
        (Markup::Markdown, "in heart *failure too*.", "in *HF too*."),
        (Markup::Markdown, "in [heart](a.md) failure.", "in [HF](a.md)."),
        (Markup::Latex, r"in heart \emph{failure}.", "in HF."),
        (Markup::Latex, r"\emph{in heart} failure.", r"\emph{in HF}."),
        (Markup::Latex, "in heart % why?\nfailure.", "in HF% why?\n."),
    ] {
        let span = Span::new(source.find("heart").unwrap(), source.find("failure").unwrap() + "failure".len());
        let (span, text) = Prose::new(source, markup).replacement(source, span, "HF");
        assert_eq!([&source[..span.start], &text, &source[span.end..]].concat(), expected);
    }
}

/// Masking keeps every offset, and the layers tile the paragraphs.
fn check_offsets(source: &str, markup: Markup) {
    let prose = Prose::new(source, markup);
    assert_eq!(prose.masked().len(), source.len());
    assert!(prose.paragraphs().windows(2).all(|pair| pair[0].end <= pair[1].start));
    for &span in prose.paragraphs() {
        let paragraph = Paragraph::new(&prose.masked()[span]);
        for token in paragraph.tokens() {
            assert!(
                source.get(token.span.shifted(span.start).range()).is_some_and(|text| !text.is_empty()),
                "{source:?}"
            );
        }
        let in_sentences = paragraph.sentences().iter().flat_map(|sentence| sentence.tokens.clone());
        assert!(in_sentences.eq(0..paragraph.tokens().len()), "{source:?}");
    }
}

#[test]
fn every_half_typed_document_is_ordinary_input() {
    for (source, markup) in FIXTURES {
        source.char_indices().for_each(|(end, _)| check_offsets(&source[..end], markup));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_mix_of_markup_keeps_its_offsets(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14)) {
        for markup in [Markup::Plain, Markup::Markdown, Markup::Latex] {
            check_offsets(&pieces.concat(), markup);
        }
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "é", "😀", "e\u{301}", "5", " ", "\t", "\n", "\n\n", "\r", "\u{1f}", "\0", "\u{feff}", ".", "'s", "-", "*", "**", "`", "$", "$$",
    "\\", "\\alpha", "\\\"", "\\cite", "\\verb", "\\begin{", "document}", "{", "}", "[", "]", "](", ")", "[**", "**]", "%", "@a",
    "&amp;", "&eacute;", "<b>", "<!--", "> ", "# ", "- ", "|", "---\n", "```", ":::", "]{.a", "~", "^", "http://a", "[^1]", ": ", "![",
];
