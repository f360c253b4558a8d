//! `zspv lsp`, driven as an editor drives it.

mod actions;
pub mod client;
mod protocol;
mod renaming;
mod replay;
mod typing;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use self::client::{Client, uri};
use crate::support::{Scratch, path, succeed, text, tool};

const SHADER: &str = r#"const std = @import("std");
const shared = @import("shared.zig");
/// Where results go.
const out = @extern(*addrspace(.storage_buffer) shared.Light, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 1, .binding = 2 } } });
const area = 6 * 7;
export fn main() callconv(.kernel) void {
    const lane = std.spirv.global_invocation_id[0];
    out.count = shared.twice(lane) + area;
}
"#;
const SHARED: &str = "/// A lamp.\npub const Light = extern struct { count: u32, colour: @Vector(4, f32) };\npub fn twice(x: u32) u32 {\n    return x * 2;\n}\n";

/// A shader and the file that it imports, under a path with a space and an accent.
fn project() -> (Scratch, PathBuf, PathBuf) {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("mes ombrés")).unwrap();
    let (shader, shared) =
        (scratch.write("mes ombrés/shader.zig", SHADER), scratch.write("mes ombrés/shared.zig", SHARED));
    (scratch, shader.canonicalize().unwrap(), shared.canonicalize().unwrap())
}

/// Asks about the end of the last `needle` in a text.
fn ask(client: &mut Client, method: &str, file: &Path, text: &str, needle: &str) -> Value {
    client.ask(method, file, &text[..text.rfind(needle).unwrap() + needle.len()], json!({}))
}

/// A text after some edits, which do not overlap. Their columns count bytes.
fn edited(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
    };
    let mut edits: Vec<_> = edits.as_array().unwrap().iter().collect();
    edits.sort_by_key(|edit| std::cmp::Reverse(offset(&edit["range"]["start"])));
    let mut text = text.to_owned();
    for edit in edits {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        text.replace_range(range, edit["newText"].as_str().unwrap());
    }
    text
}

fn any(found: &[Value]) -> bool {
    !found.is_empty()
}

#[test]
fn an_unsaved_edit_to_an_import_breaks_and_mends_the_shader() {
    let (_scratch, shader, shared) = project();
    let mut client = Client::start(json!({}));
    client.open(&shader, SHADER);
    assert!(client.diagnostics(&shader, |_| true).is_empty());
    client.open(&shared, &SHARED.replace("count", "total"));
    let found = client.diagnostics(&shader, any);
    assert_eq!(
        found[0]["range"],
        json!({ "start": { "line": 7, "character": 8 }, "end": { "line": 7, "character": 13 } })
    );
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], uri(&shared));
    client.change(&shared, SHARED);
    client.diagnostics(&shader, <[Value]>::is_empty);
    client.shut_down();
}

#[test]
fn columns_count_in_the_agreed_encoding() {
    let (_scratch, _, shared) = project();
    for (encodings, column) in [(json!([]), 31), (json!(["utf-8"]), 34)] {
        let mut client = Client::start(json!({ "capabilities": { "general": { "positionEncodings": encodings } } }));
        client.open(&shared, "const s = \"é😀\"; const t: u8 = 256; const u = 7;\n");
        assert_eq!(client.diagnostics(&shared, any)[0]["range"]["start"]["character"], column);
        let position = json!({ "line": 0, "character": column + 11 });
        let hover = client
            .request("textDocument/hover", json!({ "textDocument": { "uri": uri(&shared) }, "position": position }));
        assert_eq!(hover["range"]["start"]["character"], column + 11);
        client.shut_down();
    }
}

#[test]
fn a_library_is_checked_and_a_syntax_error_stays_in_its_function() {
    let (_scratch, _, shared) = project();
    let mut client = Client::start(json!({}));
    client.open(&shared, "pub fn broken() u32 {\n    return 1 +;\n}\npub fn user() u32 {\n    return broken();\n}\npub fn wrong() u32 {\n    return true;\n}\n");
    let lines: Vec<_> =
        client.diagnostics(&shared, any).iter().map(|found| found["range"]["start"]["line"].clone()).collect();
    assert_eq!(lines, [1, 7]);
    client.shut_down();
}

#[test]
fn hover_shows_types_values_layouts_and_bindings() {
    let (_scratch, shader, _) = project();
    let mut client = Client::start(json!({}));
    client.open(&shader, SHADER);
    let expectations: [(&str, &[&str]); 5] = [
        ("+ area", &["area: comptime_int = 42"]),
        ("(lane", &["lane: u32"]),
        ("    out", &["Where results go.", "set 1, binding 2"]),
        ("shared.Light", &["A lamp.", "size 32, alignment 16", "offset 16: `colour: @Vector(4, f32)`"]),
        ("shared.twice", &["fn twice(x: u32) u32"]),
    ];
    for (needle, parts) in expectations {
        let hover = ask(&mut client, "hover", &shader, SHADER, needle)["contents"]["value"].to_string();
        assert!(parts.iter().all(|part| hover.contains(part)), "{needle}: {hover}");
    }
    client.shut_down();
}

#[test]
fn definitions_lead_to_locals_imports_and_std() {
    let (_scratch, shader, shared) = project();
    let mut client = Client::start(json!({}));
    client.open(&shader, SHADER);
    for (needle, file, line, character) in
        [("(lane", &shader, 6, 10), ("shared.twice", &shared, 2, 7), ("out.count", &shared, 1, 34)]
    {
        let found = ask(&mut client, "definition", &shader, SHADER, needle);
        assert_eq!(
            (&found["uri"], &found["range"]["start"]),
            (&json!(uri(file)), &json!({ "line": line, "character": character }))
        );
    }
    let found = ask(&mut client, "definition", &shader, SHADER, "global_invocation_id");
    let library = std::fs::read_to_string(&found["uri"].as_str().unwrap()["file://".len()..]).unwrap();
    assert!(
        library
            .lines()
            .nth(found["range"]["start"]["line"].as_u64().unwrap() as usize)
            .unwrap()
            .contains("global_invocation_id")
    );
    client.shut_down();
}

#[test]
fn symbols_nest() {
    let (_scratch, _, shared) = project();
    let mut client = Client::start(json!({}));
    client.open(&shared, SHARED);
    let symbols = client.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri(&shared) } }));
    assert_eq!(
        [&symbols[0]["name"], &symbols[0]["children"][1]["name"], &symbols[1]["name"]],
        ["Light", "colour", "twice"]
    );
    client.shut_down();
}

#[test]
fn the_project_file_serves_the_editor_and_the_command_line() {
    let scratch = Scratch::new();
    let source = "const size = @import(\"config\").size;\nexport fn k(p: *addrspace(.global) u32) callconv(.kernel) void {\n    p.* = size;\n}\n";
    let kernel = scratch.write("sum.cl.zig", source).canonicalize().unwrap();
    let host = scratch.write("host.zig", "const wrong: u8 = 256;\n").canonicalize().unwrap();
    scratch.write("settings.zig", "pub const size = 4;\n");
    scratch.write("zspv.json", r#"{ "version": 1, "target": "spirv64-opencl", "modules": { "config": "settings.zig" }, "shaders": ["*.cl.zig"] }"#);
    assert!(scratch.zspv(&["check", "sum.cl.zig"]).status.success());
    assert_eq!(scratch.zspv(&["check", "sum.cl.zig", "-target", "spirv32-vulkan"]).status.code(), Some(1));

    let mut client = Client::start(json!({}));
    client.open(&host, "const wrong: u8 = 256;\n");
    assert!(client.diagnostics(&host, |_| true).is_empty());
    client.open(&kernel, source);
    assert!(client.diagnostics(&kernel, |_| true).is_empty());
    client
        .notify("workspace/didChangeConfiguration", json!({ "settings": { "zspv": { "target": "spirv32-vulkan" } } }));
    assert!(client.diagnostics(&kernel, any)[0]["message"].as_str().unwrap().contains("takes no parameters"));
    client.shut_down();
}

#[test]
fn neovim_shows_an_error_completes_and_renames() {
    let Some(mut neovim) = tool("nvim") else { return };
    let scratch = Scratch::new();
    let shader = scratch.write("paint.frag.zig", "extern var colour: @Vector(4, f32) addrspace(.output);\nexport fn main() callconv(.{ .spirv_fragment = .{} }) void {\n    colour = @splat(1);\n}\n");
    let manual = std::fs::read_to_string(path("docs/editors.md")).unwrap();
    let setup = scratch.write("init.lua", manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap());
    let script = scratch.write(
        "drive.lua",
        r#"assert(vim.wait(20000, function() return #vim.diagnostic.get(0) > 0 end))
        io.write(vim.diagnostic.get(0)[1].message)
        vim.api.nvim_buf_set_lines(0, 0, 1, false, { "var colour: @Vector(4, f32) = undefined;" })
        assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == 0 end))
        io.write("\ncleared")
        vim.api.nvim_win_set_cursor(0, { 3, 7 })
        local place = vim.lsp.util.make_position_params(0, vim.lsp.get_clients()[1].offset_encoding)
        for _, item in ipairs(vim.lsp.buf_request_sync(0, "textDocument/completion", place, 20000)[1].result) do
            if item.label == "colour" then io.write("\n" .. item.detail) end
        end
        vim.lsp.buf.rename("tint")
        assert(vim.wait(20000, function() return vim.fn.getline(3):find("tint") ~= nil end))
        io.write("\n" .. vim.fn.getline(1) .. "\n" .. vim.fn.getline(3))"#,
    );
    let binary = Path::new(env!("CARGO_BIN_EXE_zspv")).parent().unwrap().to_owned();
    neovim.env(
        "PATH",
        std::env::join_paths([binary].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())))
            .unwrap(),
    );
    neovim
        .env("XDG_STATE_HOME", scratch.path("state"))
        .args(["--headless", "-n", "-u"])
        .arg(setup)
        .arg(shader)
        .arg("-S")
        .arg(script)
        .args(["-c", "qa!"]);
    let shown = text(&succeed(&mut neovim));
    let end = "cleared\ncolour: @Vector(4, f32)\nvar tint: @Vector(4, f32) = undefined;\n    tint = @splat(1);";
    assert!(shown.contains("location") && shown.ends_with(end), "{shown}");
}
