//! The source keeps to the table in `docs/architecture.md`.

mod imports;

use std::fs;
use std::path::Path;

use crate::support::{files_below, for_each, path};

/// A module that the table's first column names.
struct Layer {
    name: String,
    /// The modules and crates in its row's last column.
    must_not_know: Vec<String>,
}

/// The layers, from the top.
fn table() -> Vec<Layer> {
    let page = fs::read_to_string(path("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `src/`")).take_while(|line| line.starts_with('|'));
    let mut layers = Vec::new();
    for row in rows.skip(2) {
        let cells: Vec<&str> = row.split('|').collect();
        let ["", modules, _, forbidden, ""] = cells[..] else { panic!("a row has three cells: {row}") };
        layers.extend(quoted(modules).into_iter().map(|name| Layer { name, must_not_know: quoted(forbidden) }));
    }
    layers
}

fn quoted(cell: &str) -> Vec<String> {
    cell.split('`').skip(1).step_by(2).map(String::from).collect()
}

/// The names of the modules from the root of the crate down to a file's own.
fn module_path(file: &Path) -> Vec<String> {
    let relative = file.strip_prefix(path("src")).unwrap().with_extension("");
    relative.iter().map(|name| name.to_str().unwrap().to_owned()).filter(|name| name != "mod").collect()
}

/// What the table forbids among the imports of a module's source.
fn violations(table: &[Layer], module_path: &[String], source: &str) -> Vec<String> {
    let module = &module_path[0];
    let Some(position) = table.iter().position(|layer| layer.name == *module) else {
        return vec![format!("'{module}' has no row in docs/architecture.md")];
    };
    let imports = imports::imports(source, module_path.len());
    let mut violations = Vec::new();
    for &import in &imports.modules {
        if !table[..=position].iter().any(|layer| layer.name == import) {
            violations.push(format!("'{module}' imports '{import}', which is not a module before it"));
        }
    }
    for name in &table[position].must_not_know {
        let is_module = table.iter().any(|layer| layer.name == *name);
        let named = if is_module { &imports.modules } else { &imports.others };
        if named.contains(name.as_str()) {
            violations.push(format!("'{module}' must not know '{name}'"));
        }
    }
    violations
}

#[test]
fn a_module_imports_only_what_the_table_allows() {
    let table = table();
    for_each(files_below(&path("src"), "rs"), |file| {
        let module_path = module_path(file);
        let is_root = module_path == ["lib"] || module_path == ["main"];
        if !is_root && !module_path.iter().any(|name| name == "tests") {
            let violations = violations(&table, &module_path, &fs::read_to_string(file).unwrap());
            assert!(violations.is_empty(), "{}: {violations:#?}", file.display());
        }
    });
}

/// A misspelt name would forbid nothing.
#[test]
fn the_table_names_only_modules_and_crates_that_exist() {
    let manifest = fs::read_to_string(path("Cargo.toml")).unwrap().replace('-', "_");
    let is_module = |name: &str| path("src").join(name).is_dir() || path(&format!("src/{name}.rs")).is_file();
    for layer in table() {
        assert!(is_module(&layer.name), "{}", layer.name);
        for name in layer.must_not_know {
            assert!(is_module(&name) || manifest.contains(&format!("\n{name} = ")), "{name}");
        }
    }
}

#[test]
fn every_file_starts_by_saying_what_it_is_for() {
    let rust = ["src", "tests", "benches"].map(|directory| files_below(&path(directory), "rs")).concat();
    let mut files = [rust, files_below(&path("std"), "zig")].concat();
    // This one is the end of a file, whose start the compiler writes.
    files.retain(|file| !file.ends_with("builtin_module.zig"));
    for_each(files, |file| assert!(fs::read_to_string(file).unwrap().starts_with("//! ")));
}

/// The headers of the folders say more. These are the parts of them that a name gives away.
#[test]
fn the_folders_of_sema_keep_to_their_lifetimes() {
    let without_a_body =
        ["program", "types", "lower"].map(|folder| (folder, ["impl Body<", "> Body<", "Operand"].as_slice()));
    let without_syntax = ["values", "conversions", "lower"].map(|folder| (folder, ["Expr<", "NodeKind"].as_slice()));
    for (folder, names) in [without_a_body, without_syntax].concat() {
        for_each(files_below(&path("src/sema").join(folder), "rs"), |file| {
            let source = fs::read_to_string(file).unwrap();
            let mut code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            assert_eq!(code.find(|line| names.iter().any(|name| line.contains(name))), None, "{}", file.display());
        });
    }
}
