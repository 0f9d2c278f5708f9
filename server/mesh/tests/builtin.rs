use postil_mesh::builtin;

#[test]
fn looks_up_headings_synonyms_and_ids() {
    let vocabulary = builtin();
    let id = |name| vocabulary.lookup(name).map(|concept| concept.id().into_owned());
    for name in ["Gingival Neoplasms", "NEOPLASMS, GINGIVAL", "d005887", "MESH:D005887"] {
        assert_eq!(id(name).as_deref(), Some("MESH:D005887"), "{name}");
    }
    assert_eq!(id("no such thing"), None);
    let migraine = vocabulary.get("MESH:D008881").unwrap();
    assert_eq!(migraine.replacement(), "meshd008881");
    assert!(vocabulary.descendants(migraine).iter().all(|child| child.parents().count() > 0 && child.is_under("C10")));
    assert!(vocabulary.descendants(migraine).contains(&vocabulary.lookup("migraine with aura").unwrap()));
}

#[test]
fn every_heading_finds_its_own_descriptor() {
    let vocabulary = builtin();
    let lost: Vec<_> = vocabulary.under("").into_iter().filter(|&c| vocabulary.lookup(&c.name()) != Some(c)).collect();
    assert_eq!(lost, []);
}

#[test]
fn common_names_and_retired_ids_resolve() {
    let vocabulary = builtin();
    assert_eq!(vocabulary.problems(), []);
    let replacement = |name| vocabulary.lookup(name).unwrap().replacement();
    assert_eq!(
        ["cancer", "Raynaud's phenomenon", "CDK4", "mouse", "rs4680"].map(replacement),
        ["meshd009369", "meshd011928", "ncbigene1019", "ncbitaxon10090", "snprs4680"]
    );
    assert_eq!(vocabulary.resolve("MESH:C076029", "olanzapine").unwrap().id(), "MESH:D000077152");
}
