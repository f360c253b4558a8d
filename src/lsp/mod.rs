//! `zspv lsp`: the language server. This file is its loop; the others hold its state and its answers.

mod annotations;
mod diagnostics;
mod edits;
mod handshake;
mod parameters;
mod positions;
mod references;
mod requests;
mod symbols;
mod transport;
mod typing;
mod workspace;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeConfiguration, DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Initialized, Notification as _,
};
use lsp_types::{DidChangeConfigurationParams, DidCloseTextDocumentParams};
use serde::Deserialize;

use self::diagnostics::Published;
use self::parameters::Edit;
use self::positions::{Encoding, path_of};
use self::requests::Refusal;
use self::transport::{exit, listen, send};
use self::workspace::Workspace;

struct Server {
    workspace: Workspace,
    published: Published,
    encoding: Encoding,
    /// Set as soon as an edit arrives, so that the analysis of older text stops.
    is_stale: Arc<AtomicBool>,
    phase: Phase,
    /// Whether the client will tell of changes on disk, if it is asked to.
    can_watch_files: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Uninitialized,
    Running,
    ShuttingDown,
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
        phase: Phase::Uninitialized,
        can_watch_files: false,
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
                return server.phase == Phase::ShuttingDown;
            }
            Message::Notification(_) if server.phase == Phase::Uninitialized => {}
            Message::Notification(notification) => {
                drop(panic::catch_unwind(AssertUnwindSafe(|| server.apply(&notification))))
            }
            Message::Request(request) => server.respond(&request),
            Message::Response(_) => {}
        }
    }
}

impl Server {
    fn respond(&mut self, request: &Request) {
        let answer = panic::catch_unwind(AssertUnwindSafe(|| self.answer(&request.method, &request.params)));
        let answer = answer.unwrap_or_else(|_| Err(Refusal::new(ErrorCode::InternalError, "this is a bug in zspv")));
        send(match answer {
            Ok(result) => Response::new_ok(request.id.clone(), result),
            Err(Refusal { code, message }) => Response::new_err(request.id.clone(), code as i32, message),
        });
    }

    /// `None` if the notification is malformed or is not about a file, and then it changes nothing.
    fn apply(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        match method.as_str() {
            Initialized::METHOD if self.can_watch_files => handshake::watch_files(),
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
