//! The IR as text, for `--emit ir` and for the tests of passes, which also read it back.
//!
//! The text leaves out what no pass over functions looks at: spans, exports, the modes of entry points, the names of
//! parameters and the pointees of pointers.

mod function;
mod spelling;

use std::fmt::{self, Formatter};

use rustc_hash::FxHashSet;

use self::function::write_function;
use self::spelling::{Spelling, list, quoted, word};
use super::{Decoration, Definition, GlobalId, Module, Op, Record, Type};
use crate::gpu::{CooperativeMatrix, Opaque};
use crate::named::Named;

/// The module must be [measured](Module::measure).
pub fn print(module: &Module) -> String {
    let text = fmt::from_fn(|out| write_module(&Spelling::new(module), out)).to_string();
    text.trim_start().into()
}

fn write_module(spelling: &Spelling, out: &mut Formatter) -> fmt::Result {
    let module = spelling.module;
    for (id, definition) in module.definitions.iter() {
        if let Some(text) = definition_text(spelling, definition) {
            writeln!(out, "type {} = {text}", spelling.ty(Type::Defined(id)))?;
        }
    }
    for text in &module.texts {
        writeln!(out, "text {}", quoted(text))?;
    }
    for id in module.globals.ids() {
        write_global(spelling, id, out)?;
    }
    for entry in &module.entry_points {
        writeln!(out, "entry {} = {}, {:?}", quoted(&entry.name), spelling.functions[entry.function], entry.stage)?;
    }
    let mut callees: FxHashSet<_> = module.globals.iter().filter_map(|(_, global)| global.function).collect();
    for (_, function) in module.functions.iter() {
        function.walk(|_, instruction| {
            if let Op::Call(callee, _) = instruction.op {
                callees.insert(callee);
            }
        });
    }
    for (id, function) in module.functions.iter() {
        if function.body.is_some() || callees.contains(&id) {
            writeln!(out)?;
            write_function(spelling, id, out)?;
        }
    }
    Ok(())
}

/// `None` for an array, which is spelled out wherever it is used.
fn definition_text(spelling: &Spelling, definition: &Definition) -> Option<String> {
    match definition {
        Definition::Array { .. } | Definition::RuntimeArray { .. } => None,
        Definition::Struct(record) => Some(record_text(spelling, "struct", record)),
        Definition::Union { record, exclusive: false } => Some(record_text(spelling, "union", record)),
        Definition::Union { record, exclusive: true } => Some(record_text(spelling, "exclusive_union", record)),
        Definition::Opaque(opaque) => Some(opaque_text(*opaque)),
    }
}

fn record_text(spelling: &Spelling, keyword: &str, record: &Record) -> String {
    let members = record.members.iter().map(|member| {
        let (name, ty) = (word(&member.name), spelling.ty(member.ty));
        format!("{name}: {ty} at {}", member.offset)
    });
    format!("{keyword} {{{}}}, size {}, align {}", list(members), record.size, record.alignment)
}

fn opaque_text(opaque: Opaque) -> String {
    if let Some(CooperativeMatrix { item, rows, columns, role }) = opaque.matrix {
        return format!("{} {item} {rows} {columns} {}", opaque.kind.name(), role.name());
    }
    let Some(image) = opaque.image else { return opaque.kind.name().into() };
    let texel = image.texel.map_or("void".into(), |texel| texel.to_string());
    let options =
        [image.dimensions.name(), image.usage.name(), image.format.name(), image.depth.name(), image.access.name()];
    let arrayed = if image.arrayed { " arrayed" } else { "" };
    let multisampled = if image.multisampled { " multisampled" } else { "" };
    format!("{} {texel} {}{arrayed}{multisampled}", opaque.kind.name(), options.join(" "))
}

fn write_global(spelling: &Spelling, id: GlobalId, out: &mut Formatter) -> fmt::Result {
    let global = &spelling.module.globals[id];
    let keyword = if global.is_constant { "const" } else { "var" };
    write!(out, "{keyword} @{}: {} in {}", spelling.globals[id], spelling.ty(global.ty), global.space.name())?;
    write!(out, ", align {}", global.alignment)?;
    match global.decoration {
        Some(Decoration::Location(location)) => write!(out, ", location {location}")?,
        Some(Decoration::Flat(location)) => write!(out, ", flat {location}")?,
        Some(Decoration::Descriptor { set, binding }) => write!(out, ", descriptor {set} {binding}")?,
        None => {}
    }
    for qualifier in global.qualifiers.iter() {
        write!(out, ", {}", qualifier.name())?;
        if let Some(number) = global.qualifiers.number(qualifier) {
            write!(out, " {number}")?;
        }
    }
    if let Some(function) = global.function {
        write!(out, ", function {}", spelling.functions[function])?;
    }
    if global.is_cast {
        write!(out, ", cast")?;
    }
    if let Some(initializer) = global.initializer {
        write!(out, " = {}", spelling.constant(initializer))?;
    }
    writeln!(out)
}
