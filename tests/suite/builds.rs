//! zspv as a step of a build: what make sees change, and `--watch`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use zspv::spirv::Module;

use crate::support::{Scratch, succeed, text, tool, zspv};

const SHADER: &str = r#"const gpu = @import("shader");
export fn main() callconv(gpu.compute(@import("deep in/size.zig").width, @embedFile("rows.txt").len, 1)) void {}
"#;

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("shader.zig", SHADER);
    scratch.write("deep in/size.zig", "pub const width = 2;");
    scratch.write("rows.txt", "abc");
    scratch.write("zspv.json", r#"{ "version": 1 }"#);
    scratch
}

fn output(scratch: &Scratch) -> Module {
    Module::decode(&scratch.read("shader.spv")).unwrap()
}

fn workgroup_size(scratch: &Scratch) -> [u32; 3] {
    output(scratch).reflect().entry_points[0].workgroup_size.unwrap()
}

#[test]
fn make_rebuilds_when_any_file_in_the_depfile_changes() {
    let scratch = project();
    scratch.write("Makefile", "shader.spv:\n\t\"$(ZSPV)\" build shader.zig --depfile shader.d\n-include shader.d\n");
    let rebuilds = || {
        let mut make = tool("make")?;
        let printed = succeed(make.env("ZSPV", zspv().get_program()).current_dir(scratch.path("")));
        Some(text(&printed).contains("--depfile"))
    };
    let Some(builds_at_first) = rebuilds() else { return };
    assert!(builds_at_first);
    for file in ["shader.zig", "deep in/size.zig", "rows.txt", "zspv.json"] {
        assert_eq!(rebuilds(), Some(false));
        let touch = |time| File::options().write(true).open(scratch.path(file)).unwrap().set_modified(time).unwrap();
        touch(SystemTime::now() + Duration::from_secs(60));
        assert_eq!(rebuilds(), Some(true), "{file}");
        touch(SystemTime::now() - Duration::from_secs(60));
    }
    assert_eq!(workgroup_size(&scratch), [2, 3, 1]);
}

/// `zspv build --watch`, and the lines that it prints.
struct Watcher(Child, Receiver<String>);

impl Watcher {
    fn start(scratch: &Scratch) -> Self {
        let mut command = zspv();
        command.args(["build", "shader.zig", "--watch", "--format", "short"]).current_dir(scratch.path(""));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, receiver)) = (BufReader::new(child.stderr.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    #[track_caller]
    fn expect(&self, starts: &[&str]) {
        for start in starts {
            let line = self.1.recv_timeout(Duration::from_secs(60)).unwrap();
            assert!(line.starts_with(start), "{line}");
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn watching_rebuilds_and_keeps_the_last_good_output() {
    let scratch = project();
    // In one step, as editors save, so that each change is exactly one build.
    let save = |name, contents| fs::rename(scratch.write("unsaved", contents), scratch.path(name)).unwrap();
    fs::remove_file(scratch.path("zspv.json")).unwrap();
    let watcher = Watcher::start(&scratch);
    watcher.expect(&["Done"]);
    assert_eq!(workgroup_size(&scratch), [2, 3, 1]);

    save("rows.txt", "abcd");
    watcher.expect(&["Done"]);
    save("deep in/size.zig", "pub const width = @import(\"new.zig\").width;");
    watcher.expect(&["deep in/size.zig:1:27: error: cannot read", "shader.zig:2:66: note: needed here", "Failed"]);
    assert_eq!(workgroup_size(&scratch), [2, 4, 1]);

    save("deep in/new.zig", "pub const width = 16;");
    watcher.expect(&["Done"]);
    assert_eq!(workgroup_size(&scratch), [16, 4, 1]);

    save("zspv.json", "{");
    watcher.expect(&["error: cannot use", "Failed"]);
    save("zspv.json", r#"{ "version": 1, "cpu": "generic+v1_3" }"#);
    watcher.expect(&["Done"]);
    assert_eq!(output(&scratch).version.minor(), 3);
}
