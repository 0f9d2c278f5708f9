use std::collections::HashSet;
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use postil_library::{Library, Query, Record};
use postil_project::Project;
use postil_report::citation;
use postil_report::escape::terminal;

use postil_report::counted;

use super::HOW_TO_FILL;

const LISTED: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// As in PubMed: 'migraine[mh] AND magnesium[tiab] AND 1966:1987[dp]'
    #[arg(required = true)]
    query: Vec<String>,
    /// How many papers to give, best first [default: 20 as text or json, and all in an export]
    #[arg(long, visible_alias = "limit", value_name = "N")]
    top: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
    #[value(alias = "nbib", alias = "medline")]
    Pubmed,
    Bibtex,
    Csv,
}

pub(super) fn run(Arguments { query, top, format }: Arguments) -> Result<()> {
    let query: Query = query.join(" ").parse()?;
    let project = Project::current()?;
    let library = Library::open(&project.library_folder())?;
    let limit = top.unwrap_or(if matches!(format, Format::Text | Format::Json) { LISTED } else { usize::MAX });
    let hits = library.search(&query, &project.vocabulary()?, limit)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut keys, mut without_pmid) = (HashSet::new(), 0);
    match format {
        Format::Json => write!(out, "{{\"count\":{},\"records\":[", hits.count)?,
        Format::Csv => out.write_all(&csv_line(citation::CSV_HEADER)?)?,
        _ => {}
    }
    for (at, paper) in hits.papers.iter().enumerate() {
        let record = paper.record()?;
        match format {
            Format::Text => writeln!(out, "{}", listing(&record))?,
            Format::Json => write!(out, "{}{}", if at == 0 { "" } else { "," }, citation::json(&record))?,
            Format::Jsonl => writeln!(out, "{}", citation::json(&record))?,
            Format::Pubmed => match citation::pubmed(&record) {
                Some(text) => writeln!(out, "{text}")?,
                None => without_pmid += 1,
            },
            Format::Bibtex => {
                let key = citation::bibtex_key(&record, &keys);
                writeln!(out, "{}", citation::bibtex(&record, &key))?;
                keys.insert(key);
            }
            Format::Csv => out.write_all(&csv_line(citation::csv_row(&record))?)?,
        }
    }
    if format == Format::Json {
        writeln!(out, "]}}")?;
    }
    out.flush()?;
    if library.is_empty() {
        eprintln!("{HOW_TO_FILL}");
    } else if hits.papers.len() < hits.count {
        eprintln!("The first {} of {}; --top N gives more.", hits.papers.len(), counted(hits.count, "paper"));
    } else {
        eprintln!("{}.", counted(hits.count, "paper"));
    }
    if without_pmid > 0 {
        eprintln!("Left out {} with no PMID, which PubMed format needs.", counted(without_pmid, "paper"));
    }
    Ok(())
}

fn csv_line(cells: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Vec<u8>> {
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(cells)?;
    Ok(line.into_inner()?)
}

fn listing(record: &Record) -> String {
    let untitled = || record.abstract_text().chars().take(100).collect::<String>() + "…";
    let title = if record.title.is_empty() { untitled() } else { record.title.clone() };
    let details = [
        citation::short_authors(record),
        citation::source(record),
        record.pmid.map(|pmid| format!("PMID {pmid}")).unwrap_or_default(),
        record.doi.as_ref().map(|doi| format!("doi:{doi}")).unwrap_or_default(),
    ];
    let details: Vec<_> = details.into_iter().filter(|detail| !detail.is_empty()).collect();
    let warning = if record.retracted { "RETRACTED: " } else { "" };
    format!("{warning}{}\n    {}", terminal(&title), terminal(&details.join(". ")))
}
