//! Messages on standard input and output.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{Message, Notification};
use lsp_types::notification::{self, DidChangeTextDocument, Exit, LogMessage, Notification as _};
use lsp_types::{LogMessageParams, MessageType};
use serde_json::Value;

/// Enough for the largest file that the compiler reads, as a JSON string.
const MAX_MESSAGE_BYTES: u64 = 256 << 20;
const MAX_HEADER_BYTES: u64 = 4096;
const LENGTH_HEADER: &str = "content-length:";

pub fn exit() -> Message {
    Notification::new(Exit::METHOD.into(), Value::Null).into()
}

/// Reads messages on a thread of its own, and sets `is_stale` after each edit. A malformed one is logged, and skipped.
pub fn listen(is_stale: Arc<AtomicBool>) -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let message = match read(&mut input) {
                Ok(message) => message,
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    let message = format!("skipped a malformed message: {error}");
                    notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
                    continue;
                }
                Err(_) => exit(),
            };
            let is = |method| matches!(&message, Message::Notification(notification) if notification.method == method);
            let (is_edit, is_exit) = (is(DidChangeTextDocument::METHOD), is(Exit::METHOD));
            let is_delivered = sender.send(message).is_ok();
            is_stale.fetch_or(is_edit || is_exit, Ordering::SeqCst);
            if !is_delivered || is_exit {
                return;
            }
        }
    });
    receiver
}

/// `lsp_server` would allocate whatever length the header claims.
///
/// The body of a refused message is passed over as if it were headers, so the next one's length is sought anywhere in
/// a line.
fn read(input: &mut impl BufRead) -> io::Result<Message> {
    let malformed = |cause: String| io::Error::new(io::ErrorKind::InvalidData, cause);
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if line.trim().is_empty() {
            break length.ok_or_else(|| malformed("it has no Content-Length".into()))?;
        }
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = Some(value.trim().to_owned());
        }
    };
    let Some(length) = length.parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES) else {
        return Err(malformed(format!("its Content-Length is '{length}', and the limit is {MAX_MESSAGE_BYTES}")));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    serde_json::from_slice(&body).map_err(|cause| malformed(cause.to_string()))
}

pub fn send(message: impl Into<Message>) {
    // If the client has gone, its end of the input says so.
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify<Kind: notification::Notification>(params: Kind::Params) {
    send(Notification::new(Kind::METHOD.into(), params));
}
