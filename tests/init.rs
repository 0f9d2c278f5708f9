use crate::support::Scratch;

#[test]
fn a_project_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.run(&["init", "--for", "writing,rules"]);
    assert!(scratch.read("postil.toml").contains(r#"for = ["writing", "rules"]"#));
    assert!(scratch.fail(&["init"]).contains("exists already"));
    assert!(!scratch.path(".gitignore").exists());
}

#[test]
fn an_annotators_texts_stay_out_of_git() {
    let scratch = Scratch::new();
    scratch.write("study/.gitignore", "drafts/\n");
    scratch.run(&["init", "study", "--for", "annotating"]);
    let ignored = scratch.read("study/.gitignore");
    assert!(
        ignored.contains("\n*\n") && ignored.contains("!postil.toml") && ignored.ends_with("drafts/\n"),
        "{ignored}"
    );
}
