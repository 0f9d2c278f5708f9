//! The tasks that keep the client up to date: one for each open document, and one for the projects' files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use postil_project::{Fault, Patience};
use tokio::task::JoinHandle;
use tower_lsp_server::ls_types::{MessageType, Uri};

use crate::diagnostics;
use crate::document::{Document, View};
use crate::server::{State, isolated};

/// Neovim watches no files on Linux, and the library lies outside any workspace. A look costs a few `stat` calls.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Analyses each new version until the document closes. Versions that pile up meanwhile are skipped.
pub(crate) async fn follow(state: Arc<State>, document: Arc<Document>) {
    let pushes = !state.editor().pulls;
    let mut discovery: Option<JoinHandle<()>> = None;
    while state.document(&document.uri).is_some_and(|open| Arc::ptr_eq(&open, &document)) {
        let analysed = state.read(&document.uri, |view| (view.clone(), diagnostics::of(view, Patience::Now))).await;
        if let Ok(Some((view, (diagnostics, hints_are_pending)))) = analysed
            && Arc::ptr_eq(&view.snapshot, &document.snapshot())
        {
            if pushes {
                state.client.publish_diagnostics(document.uri.clone(), diagnostics, Some(view.snapshot.version)).await;
            }
            if hints_are_pending && discovery.as_ref().is_none_or(JoinHandle::is_finished) {
                discovery = Some(tokio::spawn(discover(state.clone(), document.clone(), view)));
            }
        }
        document.outdated.notified().await;
    }
    if pushes && state.document(&document.uri).is_none() {
        state.client.publish_diagnostics(document.uri.clone(), Vec::new(), None).await;
    }
}

async fn discover(state: Arc<State>, document: Arc<Document>, view: Arc<View>) {
    if isolated(move || drop(view.hints(Patience::Wait))).await.is_ok() {
        document.outdated.notify_one();
        ask_for_refresh(&state);
    }
}

/// The client's answers are not waited for: nothing depends on them.
fn ask_for_refresh(state: &State) {
    let editor = state.editor();
    if editor.pulls && editor.refreshes_diagnostics {
        let client = state.client.clone();
        tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
    }
    if editor.refreshes_lenses {
        let client = state.client.clone();
        tokio::spawn(async move { client.code_lens_refresh().await });
    }
}

pub(crate) async fn watch_projects(state: Arc<State>) {
    let mut shown = Vec::new();
    loop {
        let _ = tokio::time::timeout(LOOK_EVERY, state.files_changed.notified()).await;
        let documents: Vec<_> = state.documents.lock().values().cloned().collect();
        let folders: Vec<_> = documents.iter().map(|document| state.folder_of(document).map(Path::to_owned)).collect();
        let looking = state.clone();
        let look = move || (looking.projects.refresh(&folders), looking.projects.faults());
        let Ok((has_changed, faults)) = isolated(look).await else { continue };
        if has_changed {
            documents.iter().for_each(|document| document.outdated.notify_one());
            ask_for_refresh(&state);
        }
        if faults != shown {
            show_faults(&state, &faults, &shown).await;
            shown = faults;
        }
    }
}

/// Marks each fault in its own file, which may not be open, so the first new one is a message too.
async fn show_faults(state: &State, faults: &[Fault], shown: &[Fault]) {
    let mut by_file: BTreeMap<PathBuf, Vec<&Fault>> =
        shown.iter().map(|fault| (fault.path().to_owned(), Vec::new())).collect();
    for fault in faults {
        by_file.entry(fault.path().to_owned()).or_default().push(fault);
    }
    for (path, faults) in by_file {
        if let Some(uri) = Uri::from_file_path(&path) {
            state
                .client
                .publish_diagnostics(uri, diagnostics::of_faults(&path, &faults, state.editor().unit), None)
                .await;
        }
    }
    if let Some(fault) = faults.iter().find(|fault| !shown.contains(fault)) {
        let message =
            format!("Postil: {fault}. Until that is mended, the last good version stays in use, if there was one.");
        state.client.show_message(MessageType::WARNING, message).await;
    }
}
