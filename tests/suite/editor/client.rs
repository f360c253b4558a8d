//! A small client that drives `zspv lsp`, for the tests and the benchmark.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    pub input: ChildStdin,
    output: BufReader<ChildStdout>,
    version: i32,
}

pub fn uri(path: &Path) -> String {
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!("file://{}", path.to_str().unwrap().bytes().map(escape).collect::<String>())
}

impl Client {
    pub fn start(initialize: Value) -> Self {
        let mut client = Self::spawn();
        assert_eq!(client.request("initialize", initialize)["capabilities"]["hoverProvider"], true);
        client.notify("initialized", json!({}));
        client
    }

    /// Without the handshake.
    pub fn spawn() -> Self {
        let mut command = Command::new(std::env::var_os("ZSPV_BINARY").unwrap_or(env!("CARGO_BIN_EXE_zspv").into()));
        command.arg("lsp").env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        Self { server, input, output, version: 0 }
    }

    pub fn receive(&mut self) -> Value {
        serde_json::to_value(Message::read(&mut self.output).unwrap().expect("the server is still running")).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    /// The result, or else the error.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.input).unwrap();
        let response = std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap();
        response.get("error").unwrap_or(&response["result"]).clone()
    }

    /// A request about the end of `before`, which is the start of a file's text. Columns count UTF-16 units.
    pub fn ask(&mut self, method: &str, path: &Path, before: &str, mut params: Value) -> Value {
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] = json!({ "line": before.matches('\n').count(), "character": character });
        params["textDocument"] = json!({ "uri": uri(path) });
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn open(&mut self, path: &Path, text: &str) {
        self.version += 1;
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri(path), "version": self.version, "text": text } }),
        );
    }

    pub fn change(&mut self, path: &Path, text: &str) {
        self.version += 1;
        let document = json!({ "uri": uri(path), "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Waits for the first diagnostics of a file that satisfy `accept`.
    pub fn diagnostics(&mut self, path: &Path, accept: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let published =
            std::iter::repeat_with(|| self.receive()).filter(|message| message["params"]["uri"] == uri(path));
        published
            .map(|message| message["params"]["diagnostics"].as_array().unwrap().clone())
            .find(|found| accept(found))
            .unwrap()
    }

    pub fn shut_down(mut self) {
        assert_eq!(self.request("shutdown", Value::Null), Value::Null);
        self.notify("exit", Value::Null);
        self.input.flush().unwrap();
        assert!(self.server.wait().unwrap().success());
    }
}
