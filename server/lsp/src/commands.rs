//! The commands that lenses and code actions run in the server. Each takes a document's address and an [`Action`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use postil_files::{AtPath, FileError};
use postil_packs::{Pack, Rule, SourceFile};
use postil_project::prepare::Preset;
use postil_project::{Analyser, Lead, NewEntry, describe};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{
    Command, ExecuteCommandParams, MessageType, Position, Range, ShowDocumentParams, Uri,
};

use crate::document::View;
use crate::server::State;

#[derive(Serialize, Deserialize)]
#[serde(tag = "command", content = "with")]
pub(crate) enum Action {
    #[serde(rename = "postil.openRule")]
    OpenRule { file: PathBuf, line: usize },
    #[serde(rename = "postil.openEvidence")]
    OpenEvidence { source: String, target: String, via: Vec<String> },
    #[serde(rename = "postil.addReference")]
    AddReference(NewEntry),
    #[serde(rename = "postil.addSynonym")]
    AddSynonym { term: String, concept: String },
    #[serde(rename = "postil.rejectConcept")]
    RejectConcept { term: String, concept: String },
    #[serde(rename = "postil.showPrepared")]
    ShowPrepared(Position),
}

enum Shown {
    /// With a line, counted from one.
    File(PathBuf, usize),
    /// A document's own words go into no file.
    Text(String),
}

pub(crate) fn names() -> Vec<String> {
    ["openRule", "openEvidence", "addReference", "addSynonym", "rejectConcept", "showPrepared"]
        .map(|name| format!("postil.{name}"))
        .into()
}

impl Action {
    pub(crate) fn rule(rule: &Rule) -> Self {
        Self::OpenRule { file: rule.file.path.clone(), line: rule.line }
    }

    pub(crate) fn evidence(analyser: &Analyser, lead: &Lead) -> Self {
        let id = |&concept: &u32| analyser.vocabulary.concept(concept).id().into_owned();
        Self::OpenEvidence {
            source: id(&lead.source),
            target: id(&lead.target),
            via: lead.via.iter().map(id).collect(),
        }
    }

    pub(crate) fn command(&self, title: String, view: &View) -> Command {
        let action = serde_json::to_value(self).unwrap_or_default();
        let name = action["command"].as_str().unwrap_or_default().to_owned();
        Command::new(title, name, Some(vec![json!(view.uri), action["with"].clone()]))
    }

    fn run(self, view: &View) -> postil_files::Result<Option<Shown>> {
        let analyser = view.analyser();
        let concept =
            |id: &String| analyser.vocabulary.get(id).ok_or_else(|| FileError::new(id, "no vocabulary has this id"));
        let store = analyser.project.vocabulary_store();
        match self {
            Self::OpenRule { file, line } => {
                let loaded = analyser.packs().flat_map(Pack::files).find(|loaded| loaded.path == file);
                Ok(Some(Shown::File(
                    on_disk(analyser, loaded.ok_or("no pack has this file any more").at(&file)?)?,
                    line,
                )))
            }
            Self::OpenEvidence { source, target, via } => {
                let (source, target) = (concept(&source)?, concept(&target)?);
                let via = via.iter().map(|id| Ok(concept(id)?.number())).collect::<postil_files::Result<_>>()?;
                let page =
                    describe::evidence(analyser, &Lead { source: source.number(), target: target.number(), via });
                let name =
                    format!("{} and {}", source.name(), target.name()).replace(|c: char| !c.is_alphanumeric(), " ");
                let name = format!("evidence/{}.md", name.split_whitespace().take(12).collect::<Vec<_>>().join("-"));
                Ok(Some(Shown::File(analyser.project.generated_file(Path::new(&name), &page)?, 1)))
            }
            Self::AddSynonym { term, concept: id } => store.add_synonym(&term, concept(&id)?).map(|_| None),
            Self::RejectConcept { term, concept: id } => store.reject(&term, concept(&id)?).map(|_| None),
            Self::ShowPrepared(position) => {
                let paragraph = view.analysis.paragraph_at(view.text().offset(position));
                Ok(paragraph.map(|paragraph| Shown::Text(view.analysis.prepared(paragraph, Preset::default()))))
            }
            Self::AddReference(entry) => postil_project::add_entry(analyser, view.input(), &entry).map(|()| None),
        }
    }
}

/// Answers with what it asked the client to show, if anything: a file's address, or a text.
pub(crate) async fn execute(state: &Arc<State>, parameters: ExecuteCommandParams) -> Result<Option<Value>> {
    let invalid = |error: serde_json::Error| Error::invalid_params(error.to_string());
    let (document, with): (Uri, Value) = serde_json::from_value(parameters.arguments.into()).map_err(invalid)?;
    let action: Action =
        serde_json::from_value(json!({ "command": parameters.command, "with": with })).map_err(invalid)?;
    let done = state
        .read(&document, |view| action.run(view))
        .await?
        .ok_or(Error::invalid_params("the document is not open"))?;
    let shown = done.map_err(|error| Error {
        code: ErrorCode::ServerError(-32803),
        message: error.to_string().into(),
        data: None,
    })?;
    state.files_changed.notify_one();
    match shown {
        Some(Shown::File(path, line)) => Ok(show_file(state, &path, line).await.map(|uri| json!(uri))),
        Some(Shown::Text(text)) => {
            state.client.show_message(MessageType::INFO, &text).await;
            Ok(Some(text.into()))
        }
        None => Ok(None),
    }
}

async fn show_file(state: &State, path: &Path, line: usize) -> Option<Uri> {
    let uri = Uri::from_file_path(path)?;
    if state.editor().shows_documents {
        let start = Position::new(line.saturating_sub(1) as u32, 0);
        let show = ShowDocumentParams {
            uri: uri.clone(),
            external: None,
            take_focus: Some(true),
            selection: Some(Range::new(start, start)),
        };
        let client = state.client.clone();
        tokio::spawn(async move { client.show_document(show).await });
    } else {
        state.client.show_message(MessageType::INFO, format!("See {}:{line}", path.display())).await;
    }
    Some(uri)
}

/// A built-in rule lives in the binary, so the editor is shown a copy.
fn on_disk(analyser: &Analyser, file: &SourceFile) -> postil_files::Result<PathBuf> {
    if file.path.is_absolute() {
        Ok(file.path.clone())
    } else {
        analyser.project.generated_file(&Path::new("rules").join(&file.path), &file.text)
    }
}

pub(crate) fn rule_link(analyser: &Analyser, rule: &Rule) -> Option<Uri> {
    let file = Uri::from_file_path(on_disk(analyser, &rule.file).ok()?)?;
    format!("{}#L{}", file.as_str(), rule.line).parse().ok()
}
