//! Paths from variables to their parts, and the pointers and slices that they give.

use super::types::{Container, Type};
use super::{Generator, Storage, Variable};
use crate::differential::draft::{is_fixed, part};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// Excludes lanes and packed fields, whose pointers have types of their own.
    Address,
}

/// The parts of a value that a path can name, and whether each is mutable.
fn members(ty: &Type, mutable: bool, access: Access) -> Vec<(Type, bool)> {
    match ty {
        Type::Vector(..) | Type::Container(Container::Packed, ..) if access == Access::Address => Vec::new(),
        Type::Vector(_, lane) => vec![(Type::Integer(*lane), mutable)],
        Type::Array(_, item) => vec![((**item).clone(), mutable)],
        Type::Container(Container::Struct | Container::Packed | Container::Overlay, _, fields) => {
            fields.iter().map(|field| (field.clone(), mutable)).collect()
        }
        Type::Pointer(target) | Type::Slice(target) => vec![((**target).clone(), true)],
        _ => Vec::new(),
    }
}

fn reaches(ty: &Type, mutable: bool, wanted: &Type, access: Access) -> bool {
    (ty == wanted && (mutable || access == Access::Read))
        || members(ty, mutable, access).iter().any(|(member, mutable)| reaches(member, *mutable, wanted, access))
}

impl Generator {
    pub fn place(&mut self, wanted: &Type, access: Access, depth: usize) -> Option<String> {
        let root = self.root(wanted, access)?;
        Some(self.path(&root, wanted, access, depth))
    }

    /// A variable from which a path leads to the wanted type.
    pub fn root(&mut self, wanted: &Type, access: Access) -> Option<Variable> {
        let mut roots = self.variables.clone();
        roots.retain(|root| reaches(&root.ty, root.kind != Storage::Constant, wanted, access));
        self.try_pick(&roots)
    }

    pub fn path(&mut self, root: &Variable, wanted: &Type, access: Access, depth: usize) -> String {
        let (mut text, mut ty, mut mutable) = (root.name.clone(), root.ty.clone(), root.kind != Storage::Constant);
        while ty != *wanted {
            let mut steps: Vec<_> = members(&ty, mutable, access).into_iter().enumerate().collect();
            steps.retain(|(_, (member, mutable))| reaches(member, *mutable, wanted, access));
            let (position, member) = self.pick(&steps);
            text = self.step(&text, &ty, position, depth);
            (ty, mutable) = member;
        }
        text
    }

    /// Names a member of `base`. Only fields heed `position`.
    pub fn step(&mut self, base: &str, ty: &Type, position: usize, depth: usize) -> String {
        match ty {
            Type::Array(length, _) if depth > 0 && !self.one_in(3) => {
                format!("{base}[{} % {length}]", self.word(depth - 1))
            }
            Type::Array(length, _) | Type::Vector(length, _) => format!("{base}[{}]", self.random.below(*length)),
            Type::Slice(_) if depth == 0 => format!("{base}[0]"),
            Type::Slice(_) if is_fixed(base) => format!("{base}[{} % {base}.len]", self.word(depth - 1)),
            Type::Slice(item) => format!("at({item}, {base}, {}).*", self.word(depth - 1)),
            Type::Pointer(_) => format!("{base}.*"),
            _ => format!("{base}.f{position}"),
        }
    }

    /// For each of these variables that holds pointers, a store to something that it points to.
    pub fn stores_through(&mut self, holders: &[Variable]) -> String {
        let store = |holder: &Variable| {
            let mut types = self.types.clone();
            types.retain(|ty| reaches(&holder.ty, false, ty, Access::Write));
            let ty = self.try_pick(&types)?;
            let target = self.path(&Variable { kind: Storage::Constant, ..holder.clone() }, &ty, Access::Write, 1);
            Some(part("", &format!("{target} = {};\n", self.expression(&ty, 1))))
        };
        holders.iter().filter_map(store).collect()
    }

    /// The first item of the global that was declared for pointers to this type.
    pub fn global_holding(&self, wanted: &Type) -> String {
        let first_item = |global: &Variable| {
            let (mut text, mut ty) = (global.name.clone(), &global.ty);
            while ty != wanted {
                let Type::Array(_, item) = ty else { return None };
                (text, ty) = (text + "[0]", item);
            }
            Some(text)
        };
        self.variables.iter().find_map(first_item).unwrap()
    }

    pub fn slice(&mut self, item: &Type, depth: usize) -> Option<String> {
        let length = 2 + self.random.below(2);
        let row = Type::Array(length, Box::new(item.clone()));
        let grid = Type::Array(2, Box::new(row.clone()));
        Some(match self.random.below(6) {
            0 | 1 => {
                let whole = self.expression(&Type::Slice(Box::new(item.clone())), depth);
                format!("{}({item}, {whole}, {})", self.pick(&["head", "tail"]), self.word(depth))
            }
            2 if let Some(rows) = self.place(&grid, Access::Address, depth) => {
                format!("@as(*[{}]{item}, @ptrCast(&{rows}))", 2 * length)
            }
            3 => format!("{}[{} % {length}..]", self.place(&row, Access::Address, depth)?, self.word(depth)),
            _ => format!("&{}", self.place(&row, Access::Address, depth)?),
        })
    }
}
