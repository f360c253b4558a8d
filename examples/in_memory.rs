//! Compiles a shader that exists only in memory, and lists what it binds: `cargo run --example in_memory`.

use std::io;
use std::path::{Path, PathBuf};

use zspv::spirv::Module;
use zspv::{Options, SourceProvider};

const MAIN: &str = r#"
const gpu = @import("shader");
const numbers = gpu.buffer(f32, "numbers", .{ .binding = 0 });

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    if (index < numbers.len) numbers[index] *= @import("settings.zig").gain;
}
"#;

/// The shader, and a file of settings that the program generates for it.
struct Sources<'a> {
    gain: &'a str,
}

impl SourceProvider for Sources<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.to_str() {
            Some("main.zig") => Ok(MAIN.into()),
            Some("settings.zig") => Ok(format!("pub const gain = {};", self.gain).into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}

fn compile(gain: &str) -> Result<Module, String> {
    let compilation = zspv::compile(&Options::new("main.zig"), &Sources { gain });
    let errors = || compilation.diagnostics.iter().map(|diagnostic| diagnostic.render(false)).collect();
    compilation.module.ok_or_else(errors)
}

fn main() {
    match compile("2.5") {
        Ok(module) => {
            println!("{} bytes of SPIR-V", module.encode().len());
            for resource in module.reflect().resources {
                println!(
                    "binding {}: {} '{}'",
                    resource.binding,
                    resource.descriptor_type.name(),
                    resource.variable.name
                );
            }
        }
        Err(errors) => eprint!("{errors}"),
    }
}

#[test]
fn the_generated_file_reaches_the_module_and_the_errors() {
    assert!(compile("2.5").unwrap().disassemble().contains(" 2.5"));
    assert!(compile("loud").unwrap_err().contains("settings.zig:1"));
}
