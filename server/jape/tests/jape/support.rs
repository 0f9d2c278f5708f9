use std::path::Path;

use postil_jape::formats::json::FeaturesOf;
use postil_jape::{Document, Grammar, Loader, Sources};
use postil_text::{Markup, Paragraph, Prose};

/// Files by path.
pub(crate) struct Files<'a>(pub &'a [(&'a str, &'a str)]);

impl Sources for Files<'_> {
    fn read(&self, path: &Path) -> Result<String, String> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.to_string()).ok_or_else(|| "no such file".into())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let inside = self.0.iter().filter_map(|(name, _)| Path::new(name).strip_prefix(folder).ok()?.iter().next());
        inside.map(|name| name.to_string_lossy().into()).collect()
    }
}

/// The first file is the main one.
pub(crate) fn load(files: &[(&str, &str)]) -> (Grammar, Vec<String>) {
    let sources = Files(files);
    let mut loader = Loader::new(&sources);
    let grammar = Grammar::load(&mut loader, Path::new(files[0].0));
    (grammar, loader.problems.iter().map(ToString::to_string).collect())
}

pub(crate) fn grammar(text: &str) -> Grammar {
    let (grammar, problems) = load(&[("main.jape", text)]);
    assert!(problems.is_empty(), "{problems:?}");
    grammar
}

/// Each annotation from an id on, as its text and then any features.
pub(crate) fn shown(document: &Document, first: u32) -> Vec<String> {
    let show = |id| {
        let features = serde_json::to_string(&FeaturesOf(document, id)).unwrap().replace('"', "");
        format!("{} {features}", document.covered(document[id].span)).trim_end_matches(" {}").to_owned()
    };
    document.live_from(first).map(show).collect()
}

/// What a grammar makes of a paragraph of Markdown.
pub(crate) fn run(text: &str, markdown: &str) -> Vec<String> {
    let (grammar, paragraph) = (grammar(text), Paragraph::new(Prose::new(markdown, Markup::Markdown).masked()));
    let mut document = Document::masked(paragraph.text());
    document.add_paragraph(&paragraph, 0, |kind| grammar.reads(kind));
    let first = document.next_id();
    grammar.run(&mut document, |_| {}).unwrap();
    shown(&document, first)
}
