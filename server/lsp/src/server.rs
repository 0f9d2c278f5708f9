//! The requests and notifications. Edits apply at once and in order; everything else works on a snapshot, on another thread.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use postil_project::Patience;
use postil_text::Unit;
use serde_json::Value;
use tokio::sync::Notify;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use crate::document::{Document, View, path_of};
use crate::projects::Projects;
use crate::{actions, commands, diagnostics, hover, lenses, publish};

pub(crate) struct Postil {
    pub(crate) state: Arc<State>,
}

pub(crate) struct State {
    pub(crate) client: Client,
    pub(crate) documents: Mutex<HashMap<Uri, Arc<Document>>>,
    pub(crate) projects: Projects,
    /// Wakes the task that looks for changed settings, rules and libraries.
    pub(crate) files_changed: Notify,
    pub(crate) is_shut_down: AtomicBool,
    editor: OnceLock<Editor>,
}

/// What the client said of itself.
pub(crate) struct Editor {
    pub(crate) unit: Unit,
    pub(crate) pulls: bool,
    pub(crate) refreshes_diagnostics: bool,
    pub(crate) refreshes_lenses: bool,
    pub(crate) shows_documents: bool,
    /// Where untitled documents find their project.
    workspace: Option<PathBuf>,
}

impl Editor {
    fn new(parameters: &InitializeParams) -> Self {
        let capabilities = serde_json::to_value(&parameters.capabilities).unwrap_or_default();
        let can = |pointer: &str| capabilities.pointer(pointer).is_some_and(|value| *value != false);
        let encodings = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let mut units = encodings.filter_map(|encoding| ENCODINGS.iter().find(|(name, _)| encoding == name));
        #[expect(deprecated, reason = "some clients give no workspace folders")]
        let workspace =
            parameters.workspace_folders.iter().flatten().map(|folder| &folder.uri).chain(&parameters.root_uri).next();
        Self {
            unit: units.next().map_or(Unit::Utf16, |(_, unit)| *unit),
            pulls: can("/textDocument/diagnostic"),
            refreshes_diagnostics: can("/workspace/diagnostics/refreshSupport"),
            refreshes_lenses: can("/workspace/codeLens/refreshSupport"),
            shows_documents: can("/window/showDocument/support"),
            workspace: workspace.and_then(path_of),
        }
    }
}

const ENCODINGS: [(&str, Unit); 3] = [("utf-8", Unit::Byte), ("utf-16", Unit::Utf16), ("utf-32", Unit::CodePoint)];

impl Postil {
    pub(crate) fn new(client: Client) -> Self {
        let (documents, projects, files_changed, is_shut_down, editor) = Default::default();
        Self { state: Arc::new(State { client, documents, projects, files_changed, is_shut_down, editor }) }
    }
}

impl State {
    pub(crate) fn editor(&self) -> &Editor {
        self.editor.get_or_init(|| Editor::new(&InitializeParams::default()))
    }

    pub(crate) fn document(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.documents.lock().get(uri).cloned()
    }

    pub(crate) fn folder_of<'a>(&'a self, document: &'a Document) -> Option<&'a Path> {
        document.path.as_deref().and_then(Path::parent).or(self.editor().workspace.as_deref())
    }

    /// Answers from the document as it is now, or with nothing if it is not open. A panic fails only this request.
    pub(crate) async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Uri,
        answer: impl FnOnce(&Arc<View>) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.document(uri) else { return Ok(None) };
        let (state, snapshot) = (self.clone(), document.snapshot());
        isolated(move || answer(&document.view(snapshot, &state.projects.analyser(state.folder_of(&document)))))
            .await
            .map(Some)
    }
}

pub(crate) async fn isolated<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::internal_error())
}

impl LanguageServer for Postil {
    async fn initialize(&self, parameters: InitializeParams) -> Result<InitializeResult> {
        let editor = self.state.editor.get_or_init(|| Editor::new(&parameters));
        let encoding = ENCODINGS.iter().find(|(_, unit)| *unit == editor.unit);
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let capabilities = ServerCapabilities {
            position_encoding: encoding.map(|(name, _)| PositionEncodingKind::new(name)),
            text_document_sync: Some(sync.into()),
            diagnostic_provider: editor
                .pulls
                .then(|| DiagnosticServerCapabilities::Options(DiagnosticOptions::default())),
            hover_provider: Some(true.into()),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
            code_action_provider: Some(true.into()),
            execute_command_provider: Some(ExecuteCommandOptions { commands: commands::names(), ..Default::default() }),
            ..Default::default()
        };
        let server_info = Some(ServerInfo { name: "postil".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities, server_info, ..Default::default() })
    }

    async fn initialized(&self, _: InitializedParams) {
        tokio::spawn(publish::watch_projects(self.state.clone()));
    }

    async fn shutdown(&self) -> Result<()> {
        self.state.is_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_open(&self, parameters: DidOpenTextDocumentParams) {
        let Some(document) = Document::open(parameters.text_document, self.state.editor().unit).map(Arc::new) else {
            return;
        };
        if let Some(replaced) = self.state.documents.lock().insert(document.uri.clone(), document.clone()) {
            replaced.outdated.notify_one();
        }
        tokio::spawn(publish::follow(self.state.clone(), document));
        self.state.files_changed.notify_one();
    }

    async fn did_change(&self, parameters: DidChangeTextDocumentParams) {
        if let Some(document) = self.state.document(&parameters.text_document.uri) {
            document.change(parameters.content_changes, parameters.text_document.version);
            document.outdated.notify_one();
        }
    }

    async fn did_close(&self, parameters: DidCloseTextDocumentParams) {
        if let Some(document) = self.state.documents.lock().remove(&parameters.text_document.uri) {
            document.outdated.notify_one();
        }
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.state.files_changed.notify_one();
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.state.files_changed.notify_one();
    }

    async fn diagnostic(&self, parameters: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        // A client that cannot be told to pull again has only this chance of its hints.
        let patience = if self.state.editor().refreshes_diagnostics { Patience::Now } else { Patience::Wait };
        let items =
            self.state.read(&parameters.text_document.uri, move |view| diagnostics::of(view, patience).0).await?;
        let full_document_diagnostic_report =
            FullDocumentDiagnosticReport { result_id: None, items: items.unwrap_or_default() };
        let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn hover(&self, parameters: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = parameters.text_document_position_params;
        Ok(self.state.read(&text_document.uri, move |view| hover::at(view, position)).await?.flatten())
    }

    async fn code_lens(&self, parameters: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let patience = if self.state.editor().refreshes_lenses { Patience::Now } else { Patience::Wait };
        self.state.read(&parameters.text_document.uri, move |view| lenses::of(view, patience)).await
    }

    async fn code_action(&self, parameters: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let CodeActionParams { text_document, range, context, .. } = parameters;
        self.state.read(&text_document.uri, move |view| actions::at(view, range, &context)).await
    }

    async fn execute_command(&self, parameters: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.state, parameters).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_fails_its_own_request_and_no_other() {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            assert_eq!(isolated(|| panic!("a bug")).await, Err::<(), _>(Error::internal_error()));
            assert_eq!(isolated(|| 1).await, Ok(1));
        });
    }
}
