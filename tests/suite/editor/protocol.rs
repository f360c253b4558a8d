//! The corners of the protocol.

use std::io::Write;

use serde_json::json;

use super::client::{Client, uri};
use super::{SHARED, project};

#[test]
fn bad_messages_and_runaway_loops_do_not_end_the_server() {
    let (_scratch, _, shared) = project();
    let mut client = Client::start(json!({}));
    client.input.write_all(b"Content-Length: 5\r\n\r\n{oops").unwrap();
    client.notify("textDocument/didChange", json!({ "textDocument": 3 }));
    assert_eq!(client.request("textDocument/hover", json!([]))["code"], -32602);
    assert_eq!(client.request("no/such/method", json!({}))["code"], -32601);
    client.open(&shared, "comptime {\n    @setEvalBranchQuota(4000000000);\n    while (true) {}\n}\n");
    client.change(&shared, "const small: u8 = 256;\n");
    client.diagnostics(&shared, |found| found.iter().any(|found| found["message"].as_str().unwrap().contains("256")));
    client.shut_down();
}

#[test]
fn an_absurd_length_is_refused() {
    let mut client = Client::start(json!({}));
    for length in ["99999999999999", "-1", "99999999999999999999999999"] {
        write!(client.input, "Content-Length: {length}\r\n\r\n{{}}").unwrap();
        assert!(client.receive()["params"]["message"].as_str().unwrap().contains(length));
    }
    client.shut_down();
}

#[test]
fn nothing_is_answered_before_initialize_and_files_are_watched_after_it() {
    let mut client = Client::spawn();
    assert_eq!(client.request("workspace/symbol", json!({ "query": "" }))["code"], -32002);
    let workspace = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
    client.request("initialize", json!({ "capabilities": { "workspace": workspace } }));
    client.notify("initialized", json!({}));
    let request = client.receive();
    assert_eq!(request["method"], "client/registerCapability");
    assert_eq!(request["params"]["registrations"][0]["registerOptions"]["watchers"][0]["globPattern"], "**/*.zig");
    client.shut_down();
}

#[test]
fn every_spelling_of_a_file_is_taken_and_a_position_past_the_end_is_the_end() {
    let (_scratch, _, shared) = project();
    let path = &uri(&shared)["file://".len()..];
    for uri in [format!("file:{path}"), format!("file://localhost{path}"), "file://server/share/a%20b.zig".into()] {
        let mut client = Client::start(json!({}));
        let text = format!("{SHARED}const last = Light");
        client.notify("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "text": text } }));
        let params = json!({ "textDocument": { "uri": uri }, "position": { "line": 99, "character": 99 } });
        let hover = client.request("textDocument/hover", params);
        assert!(hover["contents"]["value"].to_string().contains("A lamp."), "{uri}: {hover}");
        client.shut_down();
    }
}
