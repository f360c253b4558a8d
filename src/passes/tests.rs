//! Runs the files in `tests/ir`, which docs/testing.md describes.

use std::fs;
use std::path::{Path, PathBuf};

use super::summary::{Summaries, Summary};
use super::verification::verify_functions;
use super::{
    CallGraph, Options, abort, exits, globals, idioms, indirect, inline, legalise, machines, nesting, optimise,
    pointers, prepare, threading,
};
use crate::diagnostic::Error;
use crate::ir::{self, Function, FunctionId, Module, Phase};
use crate::named::Named;
use crate::target::{BlockLayout, Optimize, Target};

/// Between the IR of a file and what its passes must make of it.
const SEPARATOR: &str = "\n---\n";

#[test]
fn each_pass_gives_the_expected_ir() {
    let is_blessing = std::env::var_os("ZSPV_BLESS").is_some();
    for_each_file("tests/ir/passes", "ir", |path, text| {
        let (input, expected) = text.split_once(SEPARATOR).unwrap_or((text, ""));
        let actual = run_passes(input)?;
        if is_blessing {
            fs::write(path, format!("{input}{SEPARATOR}{actual}")).unwrap();
        } else if actual != expected {
            return Err(format!("expected:\n{expected}\nfound:\n{actual}"));
        }
        Ok(())
    });
}

#[test]
fn the_verifier_complains_of_the_marked_lines_and_no_others() {
    for_each_file("tests/ir/verifier", "ir", |_, text| {
        let (module, phase, target) = read(text)?;
        let mut found = Vec::new();
        for (_, function) in module.functions.iter() {
            for violation in ir::verify(&module, function, phase, target.os) {
                let span = violation.value.map_or(function.span, |value| function.instructions[value].span);
                found.push((span.start, violation.complaint));
            }
        }
        found.sort_unstable();
        let marks =
            (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("// error: ")?.1)));
        let marked: Vec<_> = marks.collect();
        if found == marked {
            return Ok(());
        }
        let missed: Vec<_> = marked.iter().filter(|mark| !found.contains(mark)).collect();
        let unmarked: Vec<_> = found.iter().filter(|complaint| !marked.contains(complaint)).collect();
        Err(format!("missed: {missed:?}\nnot marked: {unmarked:?}"))
    });
}

#[test]
fn the_text_of_the_examples_reads_back_as_it_was_printed() {
    for_each_file("examples", "zig", |path, text| {
        let mut options = crate::Options::new(path);
        if let Some(triple) = text.split_whitespace().skip_while(|&word| word != "-target").nth(1) {
            options.target = Target::parse(triple, None).unwrap();
        }
        options.keep_ir = true;
        let printed = crate::compile(&options, &crate::FileSystem).ir.ok_or("it does not compile")?;
        reprint(&printed, options.target.pointer_bits)
    });
}

/// Reads printed IR, and fails unless it prints the same again.
fn reprint(printed: &str, pointer_bits: u16) -> Result<(), String> {
    let again = ir::print(&ir::parse(printed, pointer_bits)?);
    if again == printed { Ok(()) } else { Err(format!("printed:\n{printed}\nread back:\n{again}")) }
}

/// Tests each file of a directory, and reports all that fail.
fn for_each_file(directory: &str, extension: &str, test: impl Fn(&Path, &str) -> Result<(), String>) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    assert!(!paths.is_empty(), "{directory} has no files");
    let mut failures = Vec::new();
    for path in paths {
        // The harness shows this if a pass panics.
        println!("{}", path.display());
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        if let Err(failure) = test(&path, &text) {
            failures.push(format!("{}: {failure}", path.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// The rest of the line `// name: ...`.
fn setting<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    text.lines().find_map(|line| line.strip_prefix(&format!("// {name}: ")))
}

fn read(text: &str) -> Result<(Module, Phase, Target), String> {
    let phase = setting(text, "phase").and_then(Phase::from_name).ok_or("the file names no phase")?;
    let triple = setting(text, "target").unwrap_or("spirv32-vulkan");
    let target = Target::parse(triple, None).map_err(|error| error.to_string())?;
    Ok((ir::parse(text, target.pointer_bits)?, phase, target))
}

/// Returns the IR after the passes, the word `unchanged`, or the error that a pass reports to the user.
fn run_passes(input: &str) -> Result<String, String> {
    let (mut module, mut phase, target) = read(input)?;
    let (optimize, layout) = (Optimize::Fast, BlockLayout::default());
    let options = Options {
        target: &target,
        profile: Default::default(),
        optimize,
        layout,
        strip: false,
        debug_info: false,
        reporting: None,
        library: false,
        keep_unused: false,
        recursion_depth: 8,
        explain: false,
        warns: false,
        jobs: 1,
    };
    let (before, ids) = (ir::print(&module), module.functions.ids().collect::<Vec<_>>());
    reprint(&before, target.pointer_bits)?;
    verify_functions(&module, &ids, &options, phase, "reading");
    for pass in setting(input, "passes").ok_or("the file names no passes")?.split_whitespace() {
        phase = match run_pass(pass, &mut module, &ids, phase, &options) {
            Ok(phase) => phase,
            Err(error) => return Ok(format!("error on line {}: {}\n", error.span.start, error.message)),
        };
        verify_functions(&module, &ids, &options, phase, pass);
    }
    let after = ir::print(&module);
    reprint(&after, target.pointer_bits)?;
    Ok(if after == before { "unchanged\n".into() } else { after })
}

/// Runs a pass on functions that are in `phase`, callees first. Returns the phase that it promises.
fn run_pass(
    pass: &str,
    module: &mut Module,
    ids: &[FunctionId],
    phase: Phase,
    options: &Options,
) -> Result<Phase, Error> {
    match pass {
        "abort" => {
            let summaries: Vec<_> = ids.iter().map(|&id| Summary::of(module, id, &module.functions[id])).collect();
            abort::lower_aborts(module, ids, &mut Summaries::from(summaries));
        }
        "localise" => _ = globals::localise(module, ids),
        "indirect" => _ = indirect::resolve_calls(module, ids, options),
        "recursion" => {
            let summaries: Vec<_> = ids.iter().map(|&id| Summary::of(module, id, &module.functions[id])).collect();
            let roots = &ids[ids.len() - 1..];
            let graph = CallGraph::new(module, roots.iter().copied(), &summaries.into());
            machines::lower_recursion(module, &graph, roots, &mut Vec::new(), options)?;
        }
        "specialise" => _ = pointers::specialise(module, &mut ids.to_vec(), options)?,
        "spills" => _ = pointers::place_spills(module, ids),
        "pointers" => {
            let memory = pointers::place(module, ids, pointers::Flows::find(module, ids, options), options)?;
            change_each(module, |module, id, function| {
                pointers::lower(module, &memory, id, function, options).map(drop)
            })?;
        }
        _ => change_each(module, |module, _, function| run_function_pass(pass, module, function, options))?,
    }
    Ok(match (pass, phase) {
        ("prepare" | "inline" | "shorten" | "thread" | "indirect" | "recursion", _) => Phase::Prepared,
        ("optimise", Phase::Prepared) => Phase::Optimised,
        ("abort", _) => Phase::Returning,
        ("spills", _) => Phase::Placed,
        ("pointers", _) => Phase::Lowered,
        ("legalise", _) => Phase::Legal,
        ("flatten", _) => Phase::Flat,
        ("optimise", Phase::Flat) => Phase::Final,
        _ => phase,
    })
}

fn run_function_pass(pass: &str, module: &Module, function: &mut Function, options: &Options) -> Result<(), Error> {
    match pass {
        "prepare" => prepare::prepare(module, function),
        "inline" => _ = inline::inline_calls(function, options, |callee| worth_inlining(module, callee)),
        "shorten" => exits::shorten(function),
        "thread" => _ = threading::thread_jumps(function),
        "guards" => _ = threading::join_guards(function),
        "optimise" => _ = optimise::optimise(module, function)?,
        "legalise" => _ = legalise::legalise(module, function, options)?,
        "nesting" => _ = nesting::limit_depth(module, function),
        "flatten" => _ = exits::flatten(function),
        "idioms" => {
            idioms::combine(function, options);
            optimise::sweep(function);
        }
        _ => panic!("there is no pass '{pass}'"),
    }
    Ok(())
}

/// Chooses as if every function had several callers.
fn worth_inlining(module: &Module, callee: FunctionId) -> Option<&Function> {
    let (function, mut size) = (&module.functions[callee], 0);
    function.walk(|_, _| size += 1);
    let candidate = inline::Candidate { size, is_called_once: false, is_eager: false, is_debug: false };
    inline::is_worthwhile(module, function, &candidate).then_some(function)
}

fn change_each(
    module: &mut Module,
    change: impl Fn(&Module, FunctionId, &mut Function) -> Result<(), Error>,
) -> Result<(), Error> {
    for id in module.functions.ids() {
        let mut function = module.functions[id].clone();
        change(module, id, &mut function)?;
        module.functions[id] = function;
    }
    Ok(())
}
