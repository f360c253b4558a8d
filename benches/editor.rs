//! Times `zspv lsp` from an edit to its diagnostics on a 2,000-line shader, and watches its memory.

#[path = "../tests/suite/lsp_client.rs"]
mod lsp_client;

use std::time::Instant;

use lsp_client::Client;

const EDITS: usize = 5000;
const FUNCTIONS: usize = 200;

/// Every function is reached, and every edit changes the result.
fn shader(edit: usize) -> String {
    let function = |index| {
        format!(
            "fn step{index}(x: u32) u32 {{\n    var v: @Vector(2, u32) = .{{ x, {index} }};\n    for (0..x & 7) |k| {{\n        if (v[0] & 1 == 0) continue;\n        v = v *% v +% @Vector(2, u32){{ @intCast(k), 3 }};\n    }}\n    return v[0] ^ v[1];\n}}\n\n"
        )
    };
    let calls: String = (0..FUNCTIONS).map(|index| format!("    x = step{index}(x);\n")).collect();
    format!(
        "const std = @import(\"std\");\nconst out = @extern(*addrspace(.storage_buffer) extern struct {{ x: u32 }}, .{{ .name = \"out\", .decoration = .{{ .descriptor = .{{ .set = 0, .binding = 0 }} }} }});\n{}export fn main() callconv(.kernel) void {{\n    var x = std.spirv.global_invocation_id[0] +% {edit};\n{calls}    out.x = x;\n}}\n",
        (0..FUNCTIONS).map(function).collect::<String>()
    )
}

/// Where the system has `/proc`.
fn resident_memory(client: &Client) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.server.id())).unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().into()
}

fn main() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("edited.zig");
    let mut client = Client::start(serde_json::json!({}));
    client.open(&path, &shader(0));
    assert!(client.diagnostics(&path, |_| true).is_empty());
    let mut times = Vec::with_capacity(EDITS);
    for edit in 1..=EDITS {
        let (text, start) = (shader(edit), Instant::now());
        client.change(&path, &text);
        assert!(client.diagnostics(&path, |_| true).is_empty());
        times.push(start.elapsed());
        if edit == 100 || edit % 1000 == 0 {
            println!("memory after {edit} edits: {}", resident_memory(&client));
        }
    }
    times.sort();
    println!(
        "{} lines: median {:.1?}, 95th percentile {:.1?}",
        shader(0).lines().count(),
        times[EDITS / 2],
        times[EDITS * 95 / 100]
    );
    client.shut_down();
}
