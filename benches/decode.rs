//! Times decoding a 15 MB module, beside rspirv's loader: `cargo bench --bench decode`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use zspv::spirv::{Module, Op};

const SIZE: usize = 15 << 20;

/// A module of many functions, each a chain of additions.
fn large_module() -> Vec<u8> {
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 0, 0];
    let push = |words: &mut Vec<u32>, op: Op, operands: &[u32]| {
        words.push((operands.len() as u32 + 1) << 16 | op as u32);
        words.extend(operands);
    };
    let (shader, linkage, integer, signature) = (1, 5, 1, 2);
    push(&mut words, Op::Capability, &[shader]);
    push(&mut words, Op::Capability, &[linkage]);
    push(&mut words, Op::MemoryModel, &[0, 1]);
    push(&mut words, Op::TypeInt, &[integer, 32, 0]);
    push(&mut words, Op::TypeFunction, &[signature, integer, integer]);
    let mut first = 3;
    while words.len() * 4 < SIZE {
        push(&mut words, Op::Function, &[integer, first, 0, signature]);
        push(&mut words, Op::FunctionParameter, &[integer, first + 2]);
        push(&mut words, Op::Label, &[first + 1]);
        for sum in first + 3..first + 100 {
            push(&mut words, Op::IAdd, &[integer, sum, sum - 1, first + 2]);
        }
        push(&mut words, Op::ReturnValue, &[first + 99]);
        push(&mut words, Op::FunctionEnd, &[]);
        first += 100;
    }
    words[3] = first;
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn fastest<T>(work: impl Fn() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        let _result = black_box(work());
        start.elapsed()
    };
    (0..7).map(time).min().unwrap_or_default()
}

fn main() {
    let bytes = large_module();
    let ours = fastest(|| Module::decode(&bytes).expect("the module is well formed"));
    let theirs = fastest(|| rspirv::dr::load_bytes(&bytes).expect("the module is well formed"));
    println!("{} bytes: zspv {ours:.1?}, rspirv {theirs:.1?}", bytes.len());
}
