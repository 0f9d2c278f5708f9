//! Compiles the tables in assets/ into the images that this crate embeds.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use csv::StringRecord;
use postil_vocab::{Builder, Category, Record, Source};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut mesh = Builder::new(Source::mesh(2024));
    each_row("mesh/descriptors.tsv.gz", |row| {
        let taxon = list(&row[4], '|').first().and_then(|taxon| taxon.parse().ok());
        mesh.add(Record { trees: list(&row[3], '|'), taxon, ..mesh_record(row) });
    })?;
    each_row("mesh/supplementary.tsv.gz", |row| {
        let parents = list(&row[3], ',').iter().map(|id| format!("MESH:{id}")).collect();
        mesh.add(Record { parents, ..mesh_record(row) });
    })?;
    write("mesh.image", mesh)?;

    let credit = "Human genes: HUGO Gene Nomenclature Committee (genenames.org)";
    let mut genes = Builder::new(Source { name: "HGNC".into(), credit: credit.into() });
    each_row("genes/hgnc.tsv.gz", |row| {
        let terms = [vec![row[2].to_owned()], list(&row[3], ','), list(&row[4], ',')].concat();
        let (category, scope_note) = (Some(Category::Gene), row[2].to_owned());
        genes.add(Record { terms, category, scope_note, ..Record::new(format!("NCBIGene:{}", &row[0]), &row[1]) });
    })?;
    write("genes.image", genes)
}

fn mesh_record(row: &StringRecord) -> Record {
    Record { terms: list(&row[2], '|'), ..Record::new(format!("MESH:{}", &row[0]), &row[1]) }
}

fn list(cell: &str, separator: char) -> Vec<String> {
    cell.split(separator).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

fn each_row(asset: &str, mut visit: impl FnMut(&StringRecord)) -> Result<()> {
    let path = Path::new("../../assets").join(asset);
    println!("cargo::rerun-if-changed={}", path.display());
    let mut rows =
        csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).from_reader(postil_files::open(&path)?);
    let mut row = StringRecord::new();
    while rows.read_record(&mut row)? {
        visit(&row);
    }
    Ok(())
}

fn write(name: &str, builder: Builder) -> Result<()> {
    let mut out = BufWriter::new(File::create(Path::new(&std::env::var("OUT_DIR")?).join(name))?);
    builder.write(&mut out)?;
    Ok(out.flush()?)
}
