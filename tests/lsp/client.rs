//! Speaks the real protocol to `postil lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Scratch;

pub(super) struct Client {
    pub(super) server: Child,
    pub(super) capabilities: Value,
    messages: Receiver<Value>,
    /// What came while something else was awaited.
    passed: Vec<Value>,
    version: u64,
}

pub(super) fn uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
            char::from(byte).into()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
}

pub(super) fn position(line: usize, character: usize) -> Value {
    json!({ "line": line, "character": character })
}

/// The UTF-16 position of some words in a text.
pub(super) fn position_of(text: &str, words: &str) -> Value {
    let before = &text[..text.find(words).unwrap()];
    position(before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count())
}

fn offset(text: &str, position: &Value) -> usize {
    let start: usize = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
    start + String::from_utf16(&units).unwrap().len()
}

/// The words under each diagnostic of a kind.
pub(super) fn underlined<'a>(text: &'a str, diagnostics: &[Value], kind: &str) -> Vec<&'a str> {
    let of_kind = diagnostics.iter().filter(|diagnostic| diagnostic["code"] == kind);
    of_kind.map(|found| &text[offset(text, &found["range"]["start"])..offset(text, &found["range"]["end"])]).collect()
}

/// A text after the edits of a code action.
pub(super) fn edited(text: &str, action: &Value) -> String {
    let edits = action["edit"]["changes"].as_object().unwrap().values().next().unwrap().as_array().unwrap();
    edits.iter().rev().fold(text.to_owned(), |mut result, edit| {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
        result
    })
}

impl Client {
    pub(super) fn start(scratch: &Scratch) -> Self {
        Self::with(scratch, json!({}))
    }

    pub(super) fn with(scratch: &Scratch, capabilities: Value) -> Self {
        let mut server = scratch.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let mut body =
                    vec![0; 2 + header.trim().strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap()];
                header.clear();
                if output.read_exact(&mut body).is_err() || sender.send(serde_json::from_slice(&body).unwrap()).is_err()
                {
                    break;
                }
            }
        });
        let mut client = Self { server, capabilities: Value::Null, messages, passed: Vec::new(), version: 0 };
        client.capabilities =
            client.request("initialize", json!({ "capabilities": capabilities }))["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub(super) fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn send_call(&mut self, mut call: Value, params: Value) {
        call["jsonrpc"] = json!("2.0");
        if !params.is_null() {
            call["params"] = params;
        }
        self.send(&call.to_string());
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send_call(json!({ "method": method }), params);
    }

    /// The whole response, which may be an error.
    pub(super) fn try_request(&mut self, method: &str, params: Value) -> Value {
        self.send_call(json!({ "id": method, "method": method }), params);
        self.wait_for(|message| message["id"] == method)
    }

    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.try_request(method, params);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    pub(super) fn wait_for(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.passed.iter().position(&is_awaited) {
                return self.passed.remove(at);
            }
            let message = self
                .messages
                .recv_timeout(Duration::from_secs(60))
                .unwrap_or_else(|_| panic!("only got {:?}", self.passed));
            if message.get("method").is_some() && message.get("id").is_some() {
                self.send(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": null }).to_string());
            }
            self.passed.push(message);
        }
    }

    /// Gives the document's first diagnostics.
    pub(super) fn open(&mut self, uri: &str, text: &str) -> Vec<Value> {
        self.open_quietly(uri, text);
        self.diagnostics(uri, |_| true)
    }

    pub(super) fn open_quietly(&mut self, uri: &str, text: &str) {
        self.version += 1;
        let document = json!({ "uri": uri, "languageId": "plaintext", "version": self.version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(super) fn replace(&mut self, uri: &str, start: Value, end: Value, text: &str) {
        self.version += 1;
        let change = json!({ "range": { "start": start, "end": end }, "text": text });
        let document = json!({ "uri": uri, "version": self.version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// Waits for diagnostics of the latest version sent, or of a file that is not open, that pass a test.
    pub(super) fn diagnostics(&mut self, uri: &str, test: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let version = self.version;
        let message = self.wait_for(|message| {
            let params = &message["params"];
            let is_current = params["uri"] == uri && params.get("version").is_none_or(|other| *other == version);
            is_current && params["diagnostics"].as_array().is_some_and(|diagnostics| test(diagnostics))
        });
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub(super) fn diagnostics_with(&mut self, uri: &str, kind: &str) -> Vec<Value> {
        self.diagnostics(uri, |diagnostics| diagnostics.iter().any(|diagnostic| diagnostic["code"] == kind))
    }

    pub(super) fn hover(&mut self, uri: &str, position: Value) -> String {
        let hover = self.request("textDocument/hover", json!({ "textDocument": { "uri": uri }, "position": position }));
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    pub(super) fn actions(&mut self, uri: &str, position: Value) -> Vec<Value> {
        self.actions_between(uri, position.clone(), position)
    }

    pub(super) fn actions_between(&mut self, uri: &str, start: Value, end: Value) -> Vec<Value> {
        let range = json!({ "start": start, "end": end });
        let params = json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [] } });
        self.request("textDocument/codeAction", params).as_array().unwrap().clone()
    }

    /// The code action whose title starts so.
    pub(super) fn action(&mut self, uri: &str, position: Value, title: &str) -> Value {
        let actions = self.actions(uri, position);
        let found = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
        found
            .unwrap_or_else(|| {
                panic!("no {title} among {:?}", actions.iter().map(|action| &action["title"]).collect::<Vec<_>>())
            })
            .clone()
    }

    /// Runs the command of a code action or a lens.
    pub(super) fn execute(&mut self, action: &Value) -> Value {
        self.request("workspace/executeCommand", action["command"].clone())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
