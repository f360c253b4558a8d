//! The README and `docs/` stay true: their Zig compiles, their links lead somewhere, and they list every option.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use zspv::Options;

use crate::examples::decode_png;
use crate::support::{InMemory, Scratch, build, files, files_below, for_each, path, run, skip, succeed, text, zspv};

fn pages() -> Vec<PathBuf> {
    [vec![path("README.md")], files("docs", "md")].concat()
}

pub fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap().replace("\r\n", "\n")
}

pub fn zig_blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("```zig\n").skip(1).map(|rest| rest.split_once("```").unwrap().0)
}

/// Adds a use of each top-level declaration, since Zig checks only what is used.
fn with_uses(block: &str) -> String {
    let declarations = block.lines().filter_map(|line| {
        ["const ", "var ", "fn "].iter().find_map(|keyword| line.trim_start_matches("pub ").strip_prefix(keyword))
    });
    let names = declarations.filter_map(|rest| rest.split([' ', ':', '(']).next());
    names.fold(block.to_owned(), |source, name| source + &format!("comptime {{ _ = &{name}; }}\n"))
}

fn unindented(source: &str) -> String {
    source.lines().map(|line| line.trim_start().to_owned() + "\n").collect()
}

#[test]
fn the_zig_compiles_to_valid_modules() {
    let projects = ["examples/zig_project", "tests/host/project"].map(|project| files_below(&path(project), "zig"));
    let host_code = unindented(&projects.concat().iter().map(|file| read(file)).collect::<String>());
    for_each(pages(), |page| {
        // `package` builds and runs the excerpts of those projects.
        for block in zig_blocks(&read(page)).filter(|block| !host_code.contains(&unindented(block))) {
            let mut options = Options::new("main.zig");
            options.library = !block.contains("callconv");
            build(&options, &InMemory(with_uses(block).as_bytes()));
        }
    });
}

#[test]
fn the_readme_shows_the_whole_example_project() {
    let readme = read(&path("README.md"));
    let files = ["src/digits.zig", "src/kernel.zig", "src/main.zig", "build.zig"];
    let sources = files.map(|file| read(&path("examples/zig_project").join(file)));
    assert_eq!(zig_blocks(&readme).collect::<Vec<_>>(), sources);
    assert!(sources[2].lines().count() <= 20);
}

#[test]
fn the_page_on_debugging_shows_what_its_commands_give() {
    let (page, scratch) = (read(&path("docs/debugging.md")), Scratch::new());
    let sessions = page.split("```console\n$ zspv ").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    for (source, session) in zig_blocks(&page).zip(sessions) {
        let (command, expected) = session.split_once('\n').unwrap();
        scratch.write(command.split(' ').nth(1).unwrap(), source);
        let output = scratch.zspv(&command.split(' ').collect::<Vec<_>>());
        let printed = text(&[output.stdout, output.stderr].concat());
        if printed.contains("; install") {
            return skip(&printed);
        }
        assert_eq!(printed.lines().collect::<BTreeSet<_>>(), expected.lines().collect());
    }
    let wrong = text(&scratch.read("ball.zig"));
    for (name, source) in
        [("ball_right", wrong.replace("@sqrt(square)", "@sqrt(@max(0, square))")), ("ball_wrong", wrong)]
    {
        scratch.write("ball.zig", source);
        run(&scratch, "ball.zig --size 128x128");
        let [drawn, shown] = [scratch.path("ball.png"), path(&format!("docs/images/{name}.png"))]
            .map(|file| decode_png(&fs::read(file).unwrap()).1);
        assert!(drawn.iter().zip(&shown).all(|(drawn, shown)| drawn.abs_diff(*shown) < 4), "{name}");
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        heading.trim_start_matches(['#', ' ']).to_lowercase().replace(['`', '\'', ','], "").replace(' ', "-")
    };
    for_each(pages(), |page| {
        let source = read(page);
        let prose: String = source.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
            assert!(
                target.exists() && (heading.is_empty() || read(&target).lines().any(|line| anchor(line) == heading)),
                "{link}"
            );
        }
    });
}

#[test]
fn every_command_and_option_is_in_the_manual() {
    let manual =
        ["command-line", "running", "modules", "editors"].map(|page| read(&path(&format!("docs/{page}.md")))).concat();
    let rows = |arguments: &[&str]| {
        let help = text(&succeed(zspv().args(arguments)));
        let table = help.split("\n\n").nth(2).unwrap();
        table
            .lines()
            .map(|row| row.split_whitespace().next().unwrap().trim_end_matches(',').to_owned())
            .collect::<Vec<_>>()
    };
    let commands = rows(&["--help"]);
    let options = commands.iter().filter(|name| !name.starts_with('-')).flat_map(|command| rows(&[command, "--help"]));
    // Whole words of code, since '-o' is also in '-opencl', and 'build' in any sentence.
    let code = manual.split('`').skip(1).step_by(2);
    let documented: Vec<&str> = code.flat_map(|span| span.split([' ', '\n', '='])).collect();
    let missing: Vec<String> =
        options.chain(commands.clone()).filter(|name| !documented.contains(&name.as_str())).collect();
    assert!(commands.len() > 8 && missing.is_empty(), "{missing:?}");
}
