//! Times `zspv lsp` on a 2,000-line shader and watches its memory, and then replays the typing of every example.

#[path = "../tests/suite/editor/client.rs"]
mod client;
#[path = "../tests/suite/editor/replay.rs"]
mod replay;

use std::path::Path;
use std::time::{Duration, Instant};

use client::Client;
use replay::{Score, Session};
use serde_json::json;

const EDITS: usize = 5000;
const COMPLETIONS: usize = 300;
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

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:.1?}, 95th percentile {:.1?}", times[times.len() / 2], times[times.len() * 95 / 100])
}

fn time_edits(client: &mut Client, path: &Path) {
    let mut times = Vec::with_capacity(EDITS);
    for edit in 1..=EDITS {
        let (text, start) = (shader(edit), Instant::now());
        client.change(path, &text);
        assert!(client.diagnostics(path, |_| true).is_empty());
        times.push(start.elapsed());
        if edit == 100 || edit % 1000 == 0 {
            println!("memory after {edit} edits: {}", resident_memory(client));
        }
    }
    println!("{} lines, from an edit to its diagnostics: {}", shader(0).lines().count(), summary(times));
}

/// Each is typed as an unfinished line, in a different function every time.
fn time_completions(client: &mut Client, path: &Path) {
    for (typed, expected) in [("v[0] = @max(", "step7"), ("out.", "x"), ("_ = @import(\"shader\").", "mix")] {
        let (mut diagnostics, mut completions) = (Vec::new(), Vec::new());
        for round in 0..COMPLETIONS {
            let text = shader(round);
            let (offset, _) = text.match_indices("    return").nth(round % FUNCTIONS).unwrap();
            let (before, start) = (format!("{}    {typed}", &text[..offset]), Instant::now());
            client.change(path, &format!("{before}\n{}", &text[offset..]));
            client.diagnostics(path, |_| true);
            diagnostics.push(start.elapsed());
            let start = Instant::now();
            let items = client.ask("completion", path, &before, json!({}));
            completions.push(start.elapsed());
            assert!(items.as_array().unwrap().iter().any(|item| item["label"] == expected));
        }
        println!("after '{typed}': diagnostics {}; completion {}", summary(diagnostics), summary(completions));
    }
    println!("memory after the completions: {}", resident_memory(client));
}

fn latency() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("edited.zig");
    let mut client = Client::start(json!({}));
    client.open(&path, &shader(0));
    assert!(client.diagnostics(&path, |_| true).is_empty());
    time_edits(&mut client, &path);
    time_completions(&mut client, &path);
    client.shut_down();
}

/// `asks_always` is after every character, and not only where a name begins.
fn replay_examples(asks_always: bool) {
    let (mut at_the_end, mut in_the_middle, mut deletions) = (Score::default(), Score::default(), Vec::new());
    let pattern = format!("{}/examples/*.zig", glob::Pattern::escape(env!("CARGO_MANIFEST_DIR")));
    for path in glob::glob(&pattern).unwrap().flatten() {
        let mut session = Session::open(&path, asks_always);
        at_the_end += session.type_at_the_end();
        in_the_middle += session.type_in_the_middle();
        deletions.extend(session.delete_each_line(false));
        session.close();
    }
    for (name, score) in [("at the end", at_the_end), ("in the middle", in_the_middle)] {
        score.misses.iter().for_each(|miss| println!("    not offered {name}: {miss}"));
        println!("typed {name}: {:.1}% of {} names", 100.0 * score.share(), score.hits + score.misses.len());
    }
    report_deletions(&deletions, "that are still declared", Score::share);
    report_deletions(&deletions, "in all", |score| {
        score.hits as f64 / (score.hits + score.misses.len() + score.orphans) as f64
    });
}

fn report_deletions(deletions: &[(String, Score)], which: &str, share: fn(&Score) -> f64) {
    let mut shares: Vec<_> = deletions.iter().map(|(line, score)| (100.0 * share(score), line)).collect();
    shares.sort_by(|one, other| one.0.total_cmp(&other.0));
    let poor = shares.partition_point(|&(share, _)| share < 90.0);
    shares[..poor.max(1)].iter().for_each(|(share, line)| println!("    {share:.1}% without: {line}"));
    let mean = shares.iter().map(|found| found.0).sum::<f64>() / shares.len() as f64;
    println!("of {} deletions, {poor} leave under 90% of the names {which}; the mean is {mean:.1}%", shares.len());
}

/// The arguments name the sections. `names` is a quicker replay.
fn main() {
    let sections: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let has = |name: &str| sections.iter().any(|section| section == name);
    if sections.is_empty() || has("latency") {
        latency();
    }
    if sections.is_empty() || has("replay") || has("names") {
        replay_examples(!has("names"));
    }
}
