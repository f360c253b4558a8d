//! The array of words, which holds the private variables that some access cannot tell apart.

use rustc_hash::FxHashMap;

use super::addresses::FIRST_ADDRESS;
use super::placement::{Variable, Variables};
use crate::diagnostic::Error;
use crate::ir::{Constant, ConstantKind, GlobalId, Module, Shape, Type, blank_image};
use crate::passes::Options;
use crate::passes::globals::define_global;
use crate::source::Span;

/// A constant with more items than this does not fit in one instruction, and is divided into rows.
const MAX_ITEMS: usize = 65_000;
const ROW: usize = 4096;
/// With more words than this that have no initial value, copying the others is quicker than initialising all.
const MAX_BLANK_WORDS: usize = 256;

/// What each entry point must copy to the start of the array.
#[derive(Clone, Copy)]
pub struct InitialWords {
    pub table: GlobalId,
    pub words: GlobalId,
    pub count: u32,
}

/// Where a variable is in the array. Private addresses differ only in their low 32 bits.
fn offset(variable: &Variable) -> u64 {
    u64::from(variable.address as u32) - FIRST_ADDRESS
}

/// Makes the array the home of each variable that has fallen back.
pub fn define_words(
    module: &mut Module,
    variables: &mut Variables,
    options: &Options,
) -> Result<Option<InitialWords>, Error> {
    let moved: Vec<_> = variables.values().filter(|variable| variable.fallback.is_some()).collect();
    let end = |variable: &&Variable| (offset(variable) + module.size_of(variable.ty)).div_ceil(4) as usize;
    let Some(length) = moved.iter().map(end).max() else { return Ok(None) };
    let count = moved.iter().filter(|variable| variable.initial_value(module).is_some()).map(end).max().unwrap_or(0);
    // A library's functions have no entry point to do the copying.
    let is_copied = count > 0 && count <= MAX_ITEMS && length - count > MAX_BLANK_WORDS && !options.library;
    let contents = if count == 0 { None } else { Some(image(module, &moved, if is_copied { count } else { length })?) };

    let (ty, span) = (module.define_array(Type::U32, length as u32), Span::default());
    let words = define_global(module, "memory", ty, if is_copied { None } else { contents.clone() }, span);
    divide_into_rows(module, words);
    for variable in variables.values_mut().filter(|variable| variable.fallback.is_some()) {
        variable.home = Some((words, offset(variable)));
    }
    Ok(is_copied.then(|| {
        let ty = module.define_array(Type::U32, count as u32);
        let table = define_global(module, "initial_memory", ty, contents, span);
        module.globals[table].is_constant = true;
        InitialWords { table, words, count: count as u32 }
    }))
}

/// The first `count` words, as the variables' initial values fill them.
fn image(module: &mut Module, variables: &[&Variable], count: usize) -> Result<ConstantKind, Error> {
    let mut bytes = blank_image(4 * count as u64, variables[0].span)?;
    for variable in variables {
        if let Some(initializer) = variable.initial_value(module) {
            module.write_image(initializer, &mut bytes[offset(variable) as usize..]);
        }
    }
    let mut constants = FxHashMap::default();
    let word = |&bytes: &[u8; 4]| {
        let kind = || ConstantKind::Bits(u32::from_le_bytes(bytes).into());
        *constants.entry(bytes).or_insert_with(|| module.constants.push(Constant { ty: Type::U32, kind: kind() }))
    };
    Ok(ConstantKind::Composite(bytes.as_chunks().0.iter().map(word).collect()))
}

/// Gives a very long table a second dimension. Its bytes keep their offsets.
pub fn divide_into_rows(module: &mut Module, global: GlobalId) {
    let Some(initializer) = module.globals[global].initializer else { return };
    let Constant { ty, kind: ConstantKind::Composite(items) } = &module.constants[initializer] else { return };
    let Shape::Sequence { element, stride, .. } = module.shape(*ty) else { return };
    if items.len() <= MAX_ITEMS || stride != module.size_of(element) {
        return;
    }
    let mut items = items.to_vec();
    items.resize(items.len().next_multiple_of(ROW), items[0]);
    let row = module.define_array(element, ROW as u32);
    let ty = module.define_array(row, (items.len() / ROW) as u32);
    let rows = items
        .chunks(ROW)
        .map(|items| module.constants.push(Constant { ty: row, kind: ConstantKind::Composite(items.into()) }));
    let kind = ConstantKind::Composite(rows.collect());
    module.globals[global].initializer = Some(module.constants.push(Constant { ty, kind }));
    module.globals[global].ty = ty;
}
