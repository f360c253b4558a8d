//! Several programs in one Zig file, since starting a compiler or a driver costs more than a program does.

use std::num::NonZero;

use zspv::device::Api;

use super::draft::Draft;
use crate::support::{Random, to_bytes, to_words};

/// The invocations of a workgroup.
pub const LANES: usize = 16;
/// The workgroups that run each program.
pub const GROUPS: usize = 2;
pub const INVOCATIONS: usize = LANES * GROUPS;

/// How many parts of a program may use shared memory, with a barrier after each.
pub const PHASES: usize = 3;
/// How many buffers a program may have.
pub const BUFFERS: usize = 2;
/// Of workgroup variables and buffers alike, there are this many bytes for each invocation.
pub const BYTES_PER_INVOCATION: usize = 8;
pub const BUFFER_WORDS: usize = INVOCATIONS * BYTES_PER_INVOCATION / 4;

/// No recursion is deeper than this, which is also all that zspv is told to make room for.
pub const NESTED_CALLS: NonZero<u32> = NonZero::new(24).unwrap();

/// All the memory of one program that the host sees: a word for each invocation, and then its buffers.
pub type Results = [u32; INVOCATIONS + BUFFERS * BUFFER_WORDS];

/// That memory before the program runs. An invocation's word is its input.
pub fn initial() -> Results {
    let edges = [0, 1, 2, 7, 0x2d, 0xff, 0x8000, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff];
    let mut random = Random(0);
    std::array::from_fn(|index| edges.get(index).copied().unwrap_or_else(|| random.word()))
}

/// A file that declares `programs`, a tuple of containers. `platform` says where their shared memory is, and runs them.
pub fn source(drafts: &[Draft], platform: &str) -> String {
    let program =
        |(position, draft): (_, &Draft)| format!("struct {{\nconst position = {position};\n{}}},\n", draft.render());
    let programs: String = drafts.iter().enumerate().map(program).collect();
    let sizes = [
        ("lanes", LANES),
        ("groups", GROUPS),
        ("phases", PHASES),
        ("buffers", BUFFERS),
        ("buffer_words", BUFFER_WORDS),
        ("nested_calls", NESTED_CALLS.get() as usize),
    ];
    let sizes = sizes.map(|(name, size)| format!("const {name} = {size};\n")).concat();
    format!("const programs = .{{\n{programs}}};\n\n{sizes}\n{}\n{platform}", include_str!("prelude.zig"))
}

pub fn results(bytes: &[u8]) -> Vec<Results> {
    to_words(bytes).as_chunks().0.to_vec()
}

/// The initial memory of `count` programs, by binding, as the API's platform file expects it.
pub fn buffers(api: Api, count: usize) -> Vec<Vec<u8>> {
    let initial = to_bytes(&initial());
    if api == Api::OpenCl {
        return vec![initial.repeat(count)];
    }
    let (words, buffers) = initial.split_at(4 * INVOCATIONS);
    let buffers = buffers.chunks(4 * BUFFER_WORDS).cycle().take(count * BUFFERS).map(<[u8]>::to_vec);
    [words.repeat(count)].into_iter().chain(buffers).collect()
}

/// The same memory, of one program after another.
pub fn gathered(api: Api, buffers: &[Vec<u8>]) -> Vec<u8> {
    if api == Api::OpenCl {
        return buffers[0].clone();
    }
    let programs = buffers[0].chunks(4 * INVOCATIONS).zip(buffers[1..].chunks(BUFFERS));
    programs.flat_map(|(words, own)| [words, &own.concat()].concat()).collect()
}
