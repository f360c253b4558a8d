//! Generates the parser, and the table of embedded Zig files.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed=std");
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&output).process()?;

    // Relocating the grammar tables at every start takes a noticeable share of a small compilation.
    if env::var("TARGET")?.ends_with("-linux-gnu") && env::var("PROFILE")? == "release" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }

    let mut table = String::from("match path {\n");
    embed(Path::new("std"), "", &mut table)?;
    table.push_str("_ => None,\n}\n");
    Ok(fs::write(output.join("embedded.rs"), table)?)
}

/// Adds a match arm for each Zig file under `directory`, whose own path in the table is `prefix`.
fn embed(directory: &Path, prefix: &str, table: &mut String) -> Result<(), Box<dyn Error>> {
    let mut entries = fs::read_dir(directory)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            embed(&entry.path(), &format!("{name}/"), table)?;
        } else if name.ends_with(".zig") {
            writeln!(
                table,
                r#"{name:?} => Some(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/std/", {name:?}))),"#
            )?;
        }
    }
    Ok(())
}
