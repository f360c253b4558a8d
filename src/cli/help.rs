//! The text of `--help`.

use super::commands::{COMMANDS, CommandSyntax, FlagSyntax};

const EXAMPLES: &str = "\
Examples:
  zspv build shader.zig                           shader.spv, for Vulkan 1.2
  zspv build kernel.zig -target spirv64-opencl    kernel.spv, for OpenCL
  zspv build shader.zig --emit asm                the module as text
  zspv run fragment.zig --size 640x360            fragment.png, drawn on a Vulkan device

'zspv COMMAND --help' lists a command's options. The exit status is 0 on success, 1 for errors in the
input, 2 for a wrong command line and 3 for a bug in zspv.
";

pub fn text(command: Option<&CommandSyntax>) -> String {
    let Some(command) = command else {
        let rows = COMMANDS.iter().map(|syntax| (format!("{} {}", syntax.names[0], syntax.operands), syntax.summary));
        let others = [("--version".into(), "Print the version")];
        return format!(
            "{}\n\nUsage: zspv COMMAND [OPTIONS]\n\n{}\n{EXAMPLES}",
            env!("CARGO_PKG_DESCRIPTION"),
            columns(rows.chain(others))
        );
    };
    let spelling = |flag: &FlagSyntax| format!("{} {}", flag.names.join(", "), flag.value);
    let rows = command
        .all_flags()
        .map(|flag| (spelling(flag), flag.summary))
        .chain([("-h, --help".into(), "Print this text")]);
    format!(
        "{}\n\nUsage: zspv {} {} [OPTIONS]\n\n{}",
        command.summary,
        command.names[0],
        command.operands,
        columns(rows)
    )
}

fn columns(rows: impl Iterator<Item = (String, &'static str)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    rows.iter().map(|(left, right)| format!("  {left:width$}  {right}\n")).collect()
}
