use std::fs;

use postil_packs::{Concept, Pack, Scope};
use postil_text::{Paragraph, Span};
use tempfile::TempDir;

fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn a_lone_grammar_sees_concepts_across_paragraphs() {
    let grammar = "Phase: P Input: Concept\n\
                   Rule: Treated ({Concept.category == disease}):ill ({Concept.ancestors =~ \"MESH:D008670\"}):drug\n\
                   --> :drug.Label = {label = treatment, score = 0.5}";
    let folder = project(&[("treated.jape", grammar)]);
    let pack = Pack::load(&folder.path().join("treated.jape"), folder.path()).unwrap();
    assert_eq!((pack.name(), pack.scope(), pack.uses_concepts()), ("treated", Scope::Document, true));

    let concepts = [
        Concept { span: Span::new(0, 8), features: vec![("category", "disease".into())] },
        Concept { span: Span::new(10, 19), features: vec![("ancestors", "MESH:D004602 MESH:D008670".into())] },
    ];
    let paragraphs = [(0, &Paragraph::new("Migraine")), (10, &Paragraph::new("Magnesium"))];
    let outcome = pack.apply_to_document("Migraine\n\nMagnesium", &paragraphs, &concepts);
    let ([firing], [label]) = (&outcome.firings[..], &outcome.labels[..]) else { panic!("{outcome:?}") };
    assert_eq!((firing.rule.line, firing.span, firing.bindings.len()), (2, Span::new(0, 19), 2));
    assert_eq!((&*label.label, label.span, label.score), ("treatment", Span::new(10, 19), 0.5));
}

#[test]
fn a_pack_cannot_read_outside_its_project() {
    let folder = project(&[
        ("other.lst", "word"),
        ("project/pack/pack.toml", ""),
        ("project/pack/lists.def", "../../other.lst:word"),
        ("project/pack/main.jape", "Phase: P Rule: R {Lookup} --> {}"),
    ]);
    let pack = folder.path().join("project/pack");
    assert!(Pack::load(&pack, folder.path()).is_ok());
    let problems = Pack::load(&pack, &folder.path().join("project")).err().unwrap();
    assert_eq!(problems[0].message, "cannot read ../../other.lst: it lies outside the project");
}

#[test]
fn the_faults_of_all_files_come_together() {
    let folder = project(&[
        ("pack.toml", "description = \"Doses\"\nscope = \"page\""),
        ("lists.def", "units.lst"),
        ("main.jape", "Phase: P\n\nRule: R {Token} -> {}"),
    ]);
    let problems = Pack::load(folder.path(), folder.path()).err().unwrap();
    let places: Vec<_> =
        problems.iter().map(|problem| (problem.path.file_name().unwrap().to_str().unwrap(), problem.line)).collect();
    assert_eq!(places, [("pack.toml", 2), ("lists.def", 1), ("main.jape", 3)]);
}
