//! Gives each number and vector in an input or an output a variable of its own, since WebGPU passes nothing larger.
//!
//! The whole becomes a private variable. An entry point gathers it when it starts, or scatters it when it returns.

use super::Interface;
use super::adapt::{Prologue, make_private};
use super::interpolation::{MAX_PARTS, needs_flat};
use crate::ir::{Decoration, Function, Global, GlobalId, Module, Op, Shape, Space, Type, ValueId};

/// A part of a varying, and where it is passed.
enum Part {
    Variable(GlobalId, Type),
    Aggregate(Vec<Part>, Type),
}

/// Whether a varying is divided. Assembly may name the whole variable, which must then stay.
pub fn can_scatter(module: &Module, global: &Global) -> bool {
    let has_location = matches!(global.decoration, Some(Decoration::Location(_) | Decoration::Flat(_)));
    let is_small_aggregate = !global.ty.is_native() && module.layout(global.ty).leaves <= MAX_PARTS;
    has_location && is_small_aggregate && module.templates.as_slice().is_empty()
}

pub fn scatter_varyings(module: &mut Module, interface: &mut Interface) {
    let mut wholes: Vec<GlobalId> = interface.globals.concat();
    wholes.retain(|&id| can_scatter(module, &module.globals[id]));
    wholes.sort_unstable();
    wholes.dedup();
    for id in wholes {
        let whole = module.globals[id].clone();
        let (Some(Decoration::Location(first)) | Some(Decoration::Flat(first))) = whole.decoration else { continue };
        let mut divider = Divider { module, whole: &whole, next_location: first, variables: Vec::new() };
        let parts = divider.divide(whole.name.clone(), whole.ty);
        let variables = divider.variables;
        if interface.flat.contains(&id) {
            let is_all_flat = matches!(whole.decoration, Some(Decoration::Flat(_)));
            interface
                .flat
                .extend(variables.iter().filter(|&&part| is_all_flat || needs_flat(module, module.globals[part].ty)));
        }
        for (entry, globals) in module.entry_points.iter().zip(&mut interface.globals) {
            if globals.contains(&id) {
                globals.extend(&variables);
                connect(&mut module.functions[entry.function], (id, &whole), &parts);
            }
        }
        make_private(module, interface, id);
    }
}

struct Divider<'m> {
    module: &'m mut Module,
    whole: &'m Global,
    next_location: u32,
    variables: Vec<GlobalId>,
}

impl Divider<'_> {
    fn divide(&mut self, name: String, ty: Type) -> Part {
        let items: Vec<(String, Type)> = match self.module.shape(ty) {
            Shape::Sequence { element, length, .. } if !ty.is_native() => {
                (0..length).map(|index| (format!("{name}[{index}]"), element)).collect()
            }
            Shape::Record(members) => {
                members.iter().map(|member| (format!("{name}.{}", member.name), member.ty)).collect()
            }
            _ => return Part::Variable(self.declare(name, ty), ty),
        };
        Part::Aggregate(items.into_iter().map(|(name, ty)| self.divide(name, ty)).collect(), ty)
    }

    fn declare(&mut self, name: String, ty: Type) -> GlobalId {
        let decoration = Some(Decoration::Location(self.next_location));
        let id = self.module.globals.push(Global { name, ty, decoration, is_cast: false, ..self.whole.clone() });
        self.next_location = self.next_location.saturating_add(1);
        self.variables.push(id);
        id
    }
}

/// Has an entry point's function copy between a whole variable and its parts.
fn connect(function: &mut Function, (id, whole): (GlobalId, &Global), parts: &Part) {
    let new_code = || Prologue { values: Vec::new(), span: whole.span };
    if whole.space == Space::Input {
        let mut code = new_code();
        let value = gather(function, &mut code, parts);
        return code.store_on_entry(function, id, value);
    }
    for region in function.regions.ids() {
        let returns = function.regions[region].last().is_some_and(|&last| matches!(function.op(last), Op::Return(_)));
        let is_open_end = function.body == Some(region) && !function.is_terminated(region);
        if returns || is_open_end {
            let mut code = new_code();
            let value = code.load(function, id, Space::Private, whole.ty);
            scatter(function, &mut code, parts, value);
            let end = function.regions[region].len() - usize::from(returns);
            function.regions[region].splice(end..end, code.values);
        }
    }
}

fn gather(function: &mut Function, code: &mut Prologue, part: &Part) -> ValueId {
    match *part {
        Part::Variable(id, ty) => code.load(function, id, Space::Input, ty),
        Part::Aggregate(ref parts, ty) => {
            let items = parts.iter().map(|part| gather(function, code, part)).collect();
            code.add(function, Op::Construct(items), ty)
        }
    }
}

fn scatter(function: &mut Function, code: &mut Prologue, part: &Part, value: ValueId) {
    match part {
        &Part::Variable(id, _) => code.store(function, id, Space::Output, value),
        Part::Aggregate(parts, _) => {
            for (index, part) in parts.iter().enumerate() {
                let (Part::Variable(_, ty) | Part::Aggregate(_, ty)) = *part;
                let item = code.add(function, Op::Extract(value, index as u32), ty);
                scatter(function, code, part, item);
            }
        }
    }
}
