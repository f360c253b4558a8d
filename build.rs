//! Generates the parser, and the tables of embedded Zig files and their outlines.

#[expect(dead_code, reason = "the compiler uses the rest")]
#[path = "src/syntax/outline.rs"]
mod outline;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed=std");
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&output).process()?;

    // Relocating the grammar tables at every start takes a noticeable share of a small compilation.
    if env::var("TARGET")?.ends_with("-linux-gnu") && env::var("PROFILE")? == "release" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }

    let (mut texts, mut outlines) = (String::new(), String::new());
    for path in zig_files(Path::new("std"), "")? {
        writeln!(texts, r#"{path:?} => Some(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/std/", {path:?}))),"#)?;
        let members = outline::outline(&fs::read_to_string(Path::new("std").join(&path))?);
        writeln!(outlines, "{path:?} => Some(&{members:?}),")?;
    }
    for (name, arms) in [("embedded.rs", texts), ("outlines.rs", outlines)] {
        fs::write(output.join(name), format!("match path {{\n{arms}_ => None,\n}}\n"))?;
    }
    Ok(())
}

/// The paths of the Zig files under `directory`, whose own path is `prefix`.
fn zig_files(directory: &Path, prefix: &str) -> io::Result<Vec<String>> {
    let mut entries = fs::read_dir(directory)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut paths = Vec::new();
    for entry in entries {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            paths.extend(zig_files(&entry.path(), &format!("{name}/"))?);
        } else if name.ends_with(".zig") {
            paths.push(name);
        }
    }
    Ok(paths)
}
