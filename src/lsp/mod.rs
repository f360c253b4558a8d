//! `zspv lsp`: the language server. This file is its loop; the others hold its state and its answers.

mod diagnostics;
mod parameters;
mod positions;
mod requests;
mod workspace;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self, DidChangeConfiguration, DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument,
    DidOpenTextDocument, DidSaveTextDocument, Exit, LogMessage, Notification as _,
};
use lsp_types::{DidChangeConfigurationParams, DidCloseTextDocumentParams, LogMessageParams, MessageType};
use serde::Deserialize;
use serde_json::Value;

use self::diagnostics::Published;
use self::parameters::Edit;
use self::positions::{Encoding, path_of};
use self::workspace::Workspace;

struct Server {
    workspace: Workspace,
    published: Published,
    encoding: Encoding,
    /// Set as soon as an edit arrives, so that the analysis of older text stops.
    is_stale: Arc<AtomicBool>,
    is_shutting_down: bool,
}

/// Serves on standard input and output. Returns whether the client shut it down before it left.
pub fn serve() -> bool {
    let is_stale = Arc::new(AtomicBool::new(false));
    let messages = listen(Arc::clone(&is_stale));
    let mut server = Server {
        workspace: Workspace::default(),
        published: Published::default(),
        encoding: Encoding::Utf16,
        is_stale,
        is_shutting_down: false,
    };
    loop {
        // Cleared before looking, so that an edit which arrives from now on is never missed.
        server.is_stale.store(false, Ordering::SeqCst);
        let message = match messages.try_recv() {
            Ok(message) => message,
            Err(_) if server.workspace.has_work() => {
                let _ = panic::catch_unwind(AssertUnwindSafe(|| server.check_next()));
                continue;
            }
            Err(_) => messages.recv().unwrap_or_else(|_| exit()),
        };
        server.is_stale.store(false, Ordering::SeqCst);
        match message {
            Message::Notification(notification) if notification.method == Exit::METHOD => {
                return server.is_shutting_down;
            }
            Message::Notification(notification) => {
                drop(panic::catch_unwind(AssertUnwindSafe(|| server.apply(&notification))))
            }
            Message::Request(request) => server.respond(&request),
            Message::Response(_) => {}
        }
    }
}

fn exit() -> Message {
    Notification::new(Exit::METHOD.into(), Value::Null).into()
}

/// Reads messages on a thread of its own. A malformed one is logged, and skipped.
fn listen(is_stale: Arc<AtomicBool>) -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let message = match Message::read(&mut input) {
                Ok(Some(message)) => message,
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    let message = format!("skipped a malformed message: {error}");
                    notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
                    continue;
                }
                Ok(None) | Err(_) => exit(),
            };
            let method = if let Message::Notification(notification) = &message {
                notification.method.clone()
            } else {
                String::new()
            };
            let is_delivered = sender.send(message).is_ok();
            is_stale
                .fetch_or(matches!(method.as_str(), DidChangeTextDocument::METHOD | Exit::METHOD), Ordering::SeqCst);
            if !is_delivered || method == Exit::METHOD {
                return;
            }
        }
    });
    receiver
}

fn send(message: impl Into<Message>) {
    // If the client has gone, its end of the input says so.
    let _ = message.into().write(&mut io::stdout().lock());
}

fn notify<Kind: notification::Notification>(params: Kind::Params) {
    send(Notification::new(Kind::METHOD.into(), params));
}

impl Server {
    fn respond(&mut self, request: &Request) {
        let failure =
            |code: ErrorCode, message: &str| Response::new_err(request.id.clone(), code as i32, message.into());
        send(match panic::catch_unwind(AssertUnwindSafe(|| self.answer(&request.method, &request.params))) {
            Ok(Ok(result)) => Response::new_ok(request.id.clone(), result),
            Ok(Err(code)) => failure(code, &format!("cannot answer '{}'", request.method)),
            Err(_) => failure(ErrorCode::InternalError, "this is a bug in zspv"),
        });
    }

    /// `None` if the notification is malformed or is not about a file, and then it changes nothing.
    fn apply(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        match method.as_str() {
            DidOpenTextDocument::METHOD | DidChangeTextDocument::METHOD => {
                let buffer = Edit::deserialize(params).ok()?.into_buffer()?;
                self.workspace.edit(&path_of(&buffer.uri)?, buffer);
            }
            DidCloseTextDocument::METHOD => {
                let path = path_of(&DidCloseTextDocumentParams::deserialize(params).ok()?.text_document.uri)?;
                self.workspace.close(&path);
                self.publish(&path, Vec::new());
            }
            DidChangeConfiguration::METHOD => {
                let changed = DidChangeConfigurationParams::deserialize(params).ok()?;
                self.workspace.configure(&changed.settings["zspv"]);
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => self.workspace.recheck_all(),
            _ => {}
        }
        Some(())
    }

    fn check_next(&mut self) {
        if let Some((file, diagnostics)) = self.workspace.check_next(&self.is_stale) {
            self.publish(&file, diagnostics);
        }
    }
}
