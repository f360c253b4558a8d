//! Quick fixes, formatting, inlay hints and semantic tokens.

use serde_json::{Value, json};

use super::client::{Client, uri};
use super::{edited, project};
use crate::support::tool;

const RIGHT: &str = r#"const gpu = @import("shader");
const Inner = extern struct { gain: f32 };
const Settings = extern struct { bias: f32, inner: Inner align(16) };
const settings = gpu.uniform(Settings, "settings", .{ .binding = 0 });
const depth = gpu.input(f32, "depth", .{ .location = 0 });
const colour = gpu.output(f32, "colour", .{ .location = 0 });
export fn main() callconv(gpu.fragment) void {
    const scaled = depth.* * settings.inner.gain;
    colour.* = gpu.saturate(@sqrt(scaled));
}
"#;

fn whole_file() -> Value {
    json!({ "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 999, "character": 0 } } })
}

#[test]
fn a_quick_fix_undoes_each_slip() {
    let slips = [
        ("(scaled)", "(scalde)"),
        (".gain;", ".gian;"),
        ("saturate", "saturat"),
        ("@sqrt", "@sqrtt"),
        ("const scaled", "var scaled"),
        ("depth.*", "depth"),
        ("colour.*", "colour"),
        (" align(16)", ""),
    ];
    let (_scratch, file, _) = project();
    let mut client = Client::start(json!({}));
    for (right, wrong) in slips {
        let text = RIGHT.replace(right, wrong);
        client.open(&file, &text);
        let actions = client.ask("codeAction", &file, "", whole_file());
        assert!(actions[0].is_object(), "{wrong}: {actions}");
        assert_eq!(edited(&text, &actions[0]["edit"]["changes"][uri(&file)]), RIGHT, "{wrong}");
    }
    client.shut_down();
}

#[test]
fn formatting_is_zigs() {
    let Some(_) = tool("zig") else { return };
    let (_scratch, file, _) = project();
    let mut client = Client::start(json!({}));
    let text = RIGHT.replace("    ", "\t").replace(" = ", "=");
    client.open(&file, &text);
    assert_eq!(edited(&text, &client.ask("formatting", &file, "", json!({}))), RIGHT);
    client.change(&file, "const = ;");
    assert_eq!(client.ask("formatting", &file, "", json!({}))["code"], -32803);
    client.shut_down();
}

#[test]
fn hints_show_types_offsets_and_private_memory() {
    let (_scratch, file, _) = project();
    let mut client = Client::start(json!({}));
    let escaping = "    var pair = [_]f32{ scaled, 2 };
    var lone: u32 = 3;
    const bytes: [*]u8 = if (scaled > 1) @ptrCast(&pair) else @ptrCast(&lone);
    colour.* = @floatFromInt(bytes[@intFromFloat(scaled)]);\n}\n";
    client.open(&file, &RIGHT.replace("    colour.* = gpu.saturate(@sqrt(scaled));\n}\n", escaping));
    let hints = client.ask("inlayHint", &file, "", whole_file());
    let expected = [
        (2, 42, "offset 0, then 12 bytes of padding"),
        (7, 16, ": f32"),
        (8, 12, ": [2]f32"),
        (8, 35, "'pair' lives in private memory"),
    ];
    for (line, character, label) in expected {
        let position = json!({ "line": line, "character": character });
        let is_it = |hint: &Value| hint["position"] == position && hint["label"] == label;
        assert!(hints.as_array().unwrap().iter().any(is_it), "{label}: {hints}");
    }
    client.shut_down();
}

#[test]
fn tokens_tell_types_from_functions_by_evaluating() {
    let (_scratch, file, _) = project();
    let mut client = Client::start(json!({}));
    client.open(&file, "const A = f(u8);\nconst g = f;\nfn f(T: type) type {\n    return T;\n}\n");
    let tokens = client.ask("semanticTokens/full", &file, "", json!({}));
    let kinds: Vec<_> = tokens["data"].as_array().unwrap().chunks(5).map(|token| token[3].clone()).collect();
    assert_eq!(kinds, [0, 1, 0, 1, 1, 1, 3, 0, 0, 3]);
    client.shut_down();
}
