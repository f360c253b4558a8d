//! Several programs in one Zig file, since starting a compiler or a driver costs more than a program does.

use super::draft::Draft;

/// What each program is evaluated on, an invocation for each.
pub const INPUTS: [u32; 16] = [
    0,
    1,
    2,
    7,
    0x2d,
    0xff,
    0x8000,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_ffff,
    0x1234_5678,
    0x9e37_79b1,
    0xdead_beef,
    0x5bd1_e996,
    0xc2b2_ae3b,
    0x27d4_eb2c,
];

/// What one program gives for [`INPUTS`].
pub type Results = [u32; INPUTS.len()];

/// A file that declares `programs`, a tuple of containers, and `inputs`.
pub fn source(drafts: &[Draft]) -> String {
    let programs: String = drafts.iter().map(|draft| format!("struct {{\n{}}},\n", draft.render())).collect();
    let inputs = INPUTS.map(|input| input.to_string()).join(", ");
    format!(
        "pub const programs = .{{\n{programs}}};\n\npub const inputs = [_]u32{{ {inputs} }};\n\n{}",
        include_str!("prelude.zig")
    )
}

pub fn results(bytes: &[u8]) -> Vec<Results> {
    crate::support::to_words(bytes).as_chunks().0.to_vec()
}
