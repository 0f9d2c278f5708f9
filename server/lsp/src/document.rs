//! An open document: its text as the edits left it, and its latest analysis.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use postil_project::{Analyser, Analysis, Finding, Input, Kind, Patience, Severity};
use postil_text::{Markup, Span, Unit};
use tokio::sync::Notify;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use crate::text::Text;

pub(crate) struct Document {
    /// In the client's own spelling.
    pub(crate) uri: Uri,
    /// An untitled or virtual buffer has none.
    pub(crate) path: Option<PathBuf>,
    markup: Markup,
    snapshot: Mutex<Arc<Snapshot>>,
    view: Mutex<Option<Arc<View>>>,
    /// Wakes the task that publishes its diagnostics.
    pub(crate) outdated: Notify,
}

pub(crate) struct Snapshot {
    pub(crate) text: Text,
    pub(crate) version: i32,
    /// Where the last edit ended.
    pub(crate) focus: usize,
}

/// One version of a document, analysed. Requests read only this.
pub(crate) struct View {
    pub(crate) uri: Uri,
    pub(crate) path: Option<PathBuf>,
    pub(crate) markup: Markup,
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) analysis: Analysis,
}

pub(crate) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().as_str().eq_ignore_ascii_case("file");
    uri.to_file_path().filter(|path| is_file && path.file_name().is_some()).map(|path| path.into_owned())
}

impl Document {
    /// Rules and settings are not prose.
    pub(crate) fn open(item: TextDocumentItem, unit: Unit) -> Option<Self> {
        let path = path_of(&item.uri);
        let markup = path.as_deref().and_then(Markup::of_file).or(match item.language_id.as_str() {
            "markdown" | "quarto" | "rmd" => Some(Markup::Markdown),
            "latex" | "tex" | "plaintex" => Some(Markup::Latex),
            "jape" | "toml" => None,
            _ => Some(Markup::Plain),
        })?;
        let snapshot = Snapshot { text: Text::new(item.text, unit), version: item.version, focus: 0 };
        Some(Self {
            uri: item.uri,
            path,
            markup,
            snapshot: Mutex::new(snapshot.into()),
            view: Mutex::default(),
            outdated: Notify::new(),
        })
    }

    pub(crate) fn change(&self, changes: Vec<TextDocumentContentChangeEvent>, version: i32) {
        let mut snapshot = self.snapshot.lock();
        let mut changed: Option<(Text, usize)> = None;
        for change in changes {
            changed = Some(changed.as_ref().map_or(&snapshot.text, |(text, _)| text).changed(change));
        }
        let (text, focus) = changed.unwrap_or_else(|| (snapshot.text.clone(), snapshot.focus));
        *snapshot = Arc::new(Snapshot { text, version, focus });
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshot.lock().clone()
    }

    /// Blocks while it analyses.
    pub(crate) fn view(&self, snapshot: Arc<Snapshot>, analyser: &Arc<Analyser>) -> Arc<View> {
        let mut last = self.view.lock();
        if let Some(view) = last
            .as_ref()
            .filter(|view| Arc::ptr_eq(&view.snapshot, &snapshot) && Arc::ptr_eq(&view.analysis.analyser, analyser))
        {
            return view.clone();
        }
        let input = Input { text: &snapshot.text.source, markup: self.markup, path: self.path.as_deref() };
        let analysis = Analysis::new(analyser, input, &Kind::ALL, last.as_ref().map(|view| &view.analysis));
        let view = View { uri: self.uri.clone(), path: self.path.clone(), markup: self.markup, snapshot, analysis };
        last.insert(Arc::new(view)).clone()
    }
}

impl View {
    pub(crate) fn text(&self) -> &Text {
        &self.snapshot.text
    }

    pub(crate) fn analyser(&self) -> &Analyser {
        &self.analysis.analyser
    }

    pub(crate) fn input(&self) -> Input<'_> {
        Input { text: &self.text().source, markup: self.markup, path: self.path.as_deref() }
    }

    pub(crate) fn severity(&self, kind: Kind) -> Severity {
        self.analyser().project.settings().severity(kind)
    }

    /// The hints on show. With them, whether waiting could give others.
    pub(crate) fn hints(&self, patience: Patience) -> postil_project::Hints<'_> {
        match self.severity(Kind::Hint) {
            Severity::Off => Default::default(),
            _ => self.analysis.hints_near(self.snapshot.focus, patience),
        }
    }

    /// Everything under a cursor or in a selection, whether or not it shows as a diagnostic.
    pub(crate) fn findings_at(&self, span: Span) -> Vec<Finding<'_>> {
        let of_kind =
            |kind| if kind == Kind::Hint { self.hints(Patience::Now).findings } else { self.analysis.findings(kind) };
        let kinds = [Kind::Retraction, Kind::Concept, Kind::Hint, Kind::Label, Kind::Rule];
        kinds.into_iter().flat_map(of_kind).filter(|finding| finding.span.touches(span)).collect()
    }
}
