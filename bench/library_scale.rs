//! Builds a generated library and times it. Linux only, and needs POSTIL_DATA. `bench/library.py` runs it.
//!
//! ```text
//! library_scale build FOLDER RECORDS [--no-abstracts]
//! library_scale read FOLDER
//! library_scale update FOLDER
//! ```
//!
//! A generated record has the headings of a real one, with a third swapped for Zipf draws from all of MeSH. Its text is
//! runs of real words, and a few made-up ones. Import times include making the XML.

use std::fmt::Write;
use std::io::Cursor;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use postil_library::{Concept, Import, Input, Library, Record, Selection, Writer};
use postil_vocab::Vocabulary;
use quick_xml::escape::escape;
use rayon::prelude::*;

/// As in the binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FILE_RECORDS: u32 = 30_000;
const QUERIES: [&str; 9] = [
    "propranolol[ti]",
    "migraine",
    "\"breast cancer\"[tiab]",
    "Neoplasms[mh]",
    "Humans[mh]",
    "patients",
    "inflamm*",
    "Hypertension[majr] AND (renin[tiab] OR angiotensin[tiab]) AND 1990:2010[dp] NOT Rats[mh]",
    "\"in the\"[tiab]",
];

struct Generator {
    real: Vec<Record>,
    words: Vec<String>,
    /// Ids and names, the most often drawn first.
    descriptors: Vec<(String, String)>,
    records: u32,
    abstracts: bool,
}

impl Generator {
    fn new(vocabulary: &Vocabulary, records: u32, abstracts: bool) -> Result<Self> {
        let data = std::env::var("POSTIL_DATA").context("POSTIL_DATA names the folder of real data")?;
        let folder = tempfile::tempdir()?;
        let mut writer = Writer::open(folder.path())?;
        for name in ["pubmed20n0014.xml.gz", "pubmed21n1298.xml.gz"] {
            writer.add(Input::file(&Path::new(&data).join("pubmed").join(name))?, &Import::new(vocabulary))?;
        }
        writer.commit()?;
        let mut real = Library::open(folder.path())?.all().records().collect::<Result<Vec<_>, _>>()?;
        let texts = real.iter().step_by(4).map(Record::text);
        let words =
            texts.flat_map(|text| escape(text).split_whitespace().map(String::from).collect::<Vec<_>>()).collect();
        real.retain(|record| !record.headings.is_empty());
        let descriptors = vocabulary.under("").into_iter();
        let mut descriptors: Vec<_> = descriptors.map(|one| (one.id().into(), one.name().into())).collect();
        Rng::with_seed(1).shuffle(&mut descriptors);
        Ok(Self { real, words, descriptors, records, abstracts })
    }

    fn text(&self, runs: usize, random: &mut Rng, xml: &mut String) {
        for _ in 0..runs {
            let start = random.usize(..self.words.len() - 6);
            self.words[start..start + 6].iter().for_each(|word| xml.extend([word, " "]));
            if random.u8(..20) == 0 {
                let _ = write!(xml, "x{:x} ", random.u32(..5_000_000));
            }
        }
    }

    fn record(&self, pmid: u32, random: &mut Rng, xml: &mut String) -> std::fmt::Result {
        let real = &self.real[random.usize(..self.real.len())];
        let year = 1950 + (75.0 * (f64::from(pmid) / f64::from(self.records)).sqrt()) as u32 + random.u32(..3);
        write!(xml, "<PubmedArticle><MedlineCitation><PMID Version=\"1\">{pmid}</PMID><Article><Journal>")?;
        write!(xml, "<JournalIssue><Volume>{}</Volume><PubDate><Year>{year}</Year></PubDate>", pmid % 200)?;
        write!(xml, "</JournalIssue><Title>{}</Title></Journal><ArticleTitle>", escape(&real.journal))?;
        self.text(2, random, xml);
        write!(xml, "</ArticleTitle><ELocationID EIdType=\"doi\">10.1000/{:x}</ELocationID>", random.u64(..))?;
        if self.abstracts && random.u8(..3) > 0 {
            xml.push_str("<Abstract><AbstractText>");
            self.text(random.usize(20..40), random, xml);
            xml.push_str("</AbstractText></Abstract>");
        }
        xml.push_str("<AuthorList>");
        for author in &real.authors {
            let (family, given) = (escape(&author.family), escape(&author.given));
            write!(xml, "<Author><LastName>{family}</LastName><ForeName>{given}</ForeName></Author>")?;
        }
        let kind = if random.u16(..2000) == 0 { "D016441" } else { "D016428" };
        write!(xml, "</AuthorList><PublicationTypeList><PublicationType UI=\"{kind}\"/></PublicationTypeList>")?;
        xml.push_str("</Article><MeshHeadingList>");
        // About one record in seven has no headings, as in PubMed.
        for heading in if random.u8(..7) > 0 { &real.headings[..] } else { &[] } {
            let zipf = (100.0 * (self.descriptors.len() as f64 / 100.0).powf(random.f64())) as usize - 100;
            let (id, name) = &self.descriptors[zipf];
            let (id, name) = if random.u8(..3) == 0 { (id, name) } else { (&heading.id, &heading.name) };
            let (ui, major) = (id.trim_start_matches("MESH:"), if heading.major { 'Y' } else { 'N' });
            write!(xml, "<MeshHeading><DescriptorName UI=\"{ui}\" MajorTopicYN=\"{major}\">{}", escape(name))?;
            xml.push_str("</DescriptorName></MeshHeading>");
        }
        writeln!(xml, "</MeshHeadingList></MedlineCitation></PubmedArticle>")
    }

    fn file(&self, pmids: impl Iterator<Item = u32>, seed: u64) -> Input<'static> {
        let (mut xml, mut random) = (String::from("<PubmedArticleSet>\n"), Rng::with_seed(seed));
        pmids.for_each(|pmid| self.record(pmid, &mut random, &mut xml).expect("a string can grow"));
        Input::stream(format!("generated{seed}.xml"), Cursor::new(xml + "</PubmedArticleSet>\n"))
    }
}

/// User and system time of the whole process.
fn cpu_seconds() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/stat")?;
    Ok(status.split(' ').skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

fn import(folder: &Path, vocabulary: &Vocabulary, files: impl Iterator<Item = Input<'static>>) -> Result<()> {
    let (start, cpu_before) = (Instant::now(), cpu_seconds()?);
    let mut writer = Writer::open(folder)?;
    for file in files {
        writer.add(file, &Import::new(vocabulary))?;
    }
    writer.commit()?;
    let (seconds, cpu) = (start.elapsed().as_secs_f64(), cpu_seconds()? - cpu_before);
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    let stats = Library::open(folder)?.stats();
    let (memory, disk) = (peak.unwrap_or(f64::NAN) * 1024.0 / 1e9, stats.bytes as f64 / 1e9);
    println!("{seconds:.1} s, {cpu:.1} s of CPU, peak {memory:.2} GB; now {} records in {disk:.2} GB", stats.records);
    Ok(())
}

/// Prints the median of five runs.
fn time(what: &str, mut work: impl FnMut() -> Result<usize>) -> Result<()> {
    let (mut times, mut found) = (Vec::new(), 0);
    for _ in 0..5 {
        let start = Instant::now();
        found = work()?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{:8.1} ms {found:>9}  {what}", times[2].as_secs_f64() * 1e3);
    Ok(())
}

/// The counting behind a hint: every concept's papers, and the neighbours of a source and of its 50 commonest.
fn hint(papers: &Selection, source: Concept) -> usize {
    let mut near = papers.neighbours(source);
    near.sort_by_key(|&(_, shared)| std::cmp::Reverse(shared));
    std::hint::black_box(papers.counts());
    near.par_iter().take(50).map(|&(concept, _)| papers.neighbours(concept).len()).sum()
}

fn read(folder: &Path, vocabulary: &Vocabulary) -> Result<()> {
    time("open", || Ok(Library::open(folder)?.len()))?;
    for query in QUERIES {
        time(&format!("open, search and read 20: {query}"), || {
            let library = Library::open(folder)?;
            let hits = library.search(&query.parse()?, vocabulary, 20)?;
            hits.papers.iter().try_for_each(|paper| paper.record().map(drop))?;
            Ok(hits.count)
        })?;
    }
    let library = Library::open(folder)?;
    let source = library.concept("MESH:D006973").context("no paper is on hypertension")?;
    let sentence = "Propranolol lowered plasma renin activity in patients with essential hypertension.";
    time("related papers", || Ok(library.related(sentence, &[source], 10)?.len()))?;
    time("pair counts for a hint", || Ok(hint(&library.all().unretracted(), source)))?;
    time("the same, until 2000", || Ok(hint(&library.all().unretracted().until(2000), source)))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let vocabulary = postil_mesh::builtin();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["build", folder, records, ref options @ ..] => {
            let records: u32 = records.parse()?;
            let generator = Generator::new(&vocabulary, records, options != ["--no-abstracts"])?;
            let file = |first: u32| generator.file(first..(first + FILE_RECORDS).min(records + 1), first.into());
            import(folder.as_ref(), &vocabulary, (1..=records).step_by(FILE_RECORDS as usize).map(file))
        }
        ["update", folder] => {
            let records = Library::open(folder.as_ref())?.len() as u32;
            let mut random = Rng::with_seed(records.into());
            let revised = std::iter::repeat_with(|| random.u32(1..=records)).take(15_000);
            let file = Generator::new(&vocabulary, records, true)?.file(revised.chain(records + 1..=records + 5000), 0);
            import(folder.as_ref(), &vocabulary, [file].into_iter())
        }
        ["read", folder] => read(folder.as_ref(), &vocabulary),
        _ => bail!("usage: library_scale build FOLDER RECORDS [--no-abstracts] | read FOLDER | update FOLDER"),
    }
}
