//! The source keeps to the table in `docs/architecture.md`.

use std::fs;

use crate::support::{files_below, for_each, path};

/// The modules that the table's first column names, from the top.
fn table() -> Vec<String> {
    let page = fs::read_to_string(path("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `src/`")).take_while(|line| line.starts_with('|'));
    let cells = rows.skip(2).map(|row| row.split('|').nth(1).unwrap());
    cells.flat_map(|cell| cell.split(',')).map(|name| name.trim().trim_matches('`').to_owned()).collect()
}

/// The first name of each path that starts at `crate`.
fn imports(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]").next().unwrap();
    let paths =
        code.lines().filter(|line| !line.trim().starts_with("//")).flat_map(|line| line.split("crate::").skip(1));
    let names = paths.flat_map(|path| path.strip_prefix('{').map_or(vec![path], |group| group.split(',').collect()));
    names
        .filter_map(|name| name.trim().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next())
        .collect()
}

#[test]
fn a_module_imports_only_those_before_it() {
    let table = table();
    let mut files = files_below(&path("src"), "rs");
    files.retain(|file| !["src/lib.rs", "src/main.rs"].iter().any(|root| file.ends_with(root)));
    for_each(files, |file| {
        let relative = file.strip_prefix(path("src")).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        let position = table.iter().position(|name| name == module).expect("a row in docs/architecture.md");
        for import in imports(&fs::read_to_string(file).unwrap()) {
            assert!(table[..=position].iter().any(|name| name == import), "'{module}' imports '{import}'");
        }
    });
}

#[test]
fn every_file_starts_by_saying_what_it_is_for() {
    let rust = ["src", "tests", "benches"].map(|directory| files_below(&path(directory), "rs")).concat();
    let mut files = [rust, files_below(&path("std"), "zig")].concat();
    // This one is the end of a file, whose start the compiler writes.
    files.retain(|file| !file.ends_with("builtin_module.zig"));
    for_each(files, |file| assert!(fs::read_to_string(file).unwrap().starts_with("//! ")));
}
