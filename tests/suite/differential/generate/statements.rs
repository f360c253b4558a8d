//! Statements: stores, calls and every form of control flow.

use std::mem;

use super::places::Access;
use super::types::{Container, Integer, Type, WORD};
use super::{Exit, Generator, Storage};
use crate::differential::draft::part;

/// How deep the expressions of a statement are.
const DEPTH: usize = 2;

impl Generator {
    /// Up to `limit` statements, in the current scope.
    pub fn statements(&mut self, limit: usize) -> String {
        let mut text = String::new();
        for _ in 0..limit {
            let Some(budget) = self.budget.checked_sub(1) else { break };
            self.budget = budget;
            let statement = self.statement().unwrap_or_else(|| self.observation());
            text += &part("", &statement);
        }
        text
    }

    fn statement(&mut self) -> Option<String> {
        if !self.shared.is_empty() && self.budget < 2 && (self.lent.is_none() || self.one_in(2)) {
            return self.shared_use();
        }
        Some(match self.random.below(26) {
            0..=2 => self.declaration(),
            3..=7 => self.assignment()?,
            8..=10 => self.call()?,
            11 => self.jump()?,
            12 => format!("if ({}) {} else {}\n", self.condition(DEPTH), self.block(), self.block()),
            13 | 14 => self.scoped(Self::while_loop),
            15 | 16 => self.scoped(Self::for_loop),
            17 => self.switch(),
            18 => self.scoped(Self::labelled_switch),
            19 => self.labelled_block(),
            20 => self.deferral(),
            21 | 22 => self.unwrapping()?,
            _ => self.indirect_store()?,
        })
    }

    fn block(&mut self) -> String {
        self.block_after("")
    }

    /// Every block leaves a mark in the trace, so that a wrong path shows.
    fn block_after(&mut self, opening: &str) -> String {
        self.scoped(|this| {
            let count = 1 + this.random.below(2);
            let body = this.statements(count);
            let jump = if this.one_in(2) { this.jump().unwrap_or_default() } else { String::new() };
            format!("{{\n{opening}{body}{}{}}}", part("", &jump), this.mark())
        })
    }

    /// A statement that shows in the trace that control has been here.
    pub fn mark(&mut self) -> String {
        part("", &format!("note(@as(u32, {}));\n", self.random.below(1000)))
    }

    /// The capture and the block that follow `if`, `for` or a prong.
    fn capturing_block(&mut self, ty: &Type) -> String {
        self.scoped(|this| {
            let name = this.bind(ty, Storage::Constant);
            format!("|{name}| {}", this.block_after(&format!("note({name});\n")))
        })
    }

    fn observation(&mut self) -> String {
        let ty = self.any_type();
        format!("note({});\n", self.expression(&ty, DEPTH + 1))
    }

    pub fn declaration(&mut self) -> String {
        let ty = self.any_type();
        let value = self.expression(&ty, DEPTH);
        self.define(&ty, &value)
    }

    /// Declares a variable, whose last value goes into the trace.
    pub fn define(&mut self, ty: &Type, value: &str) -> String {
        let name = self.bind(ty, Storage::Local);
        format!("var {name}: {ty} = {value};\n_ = &{name};\n{}", part("", &format!("defer note({name});\n")))
    }

    fn assignment(&mut self) -> Option<String> {
        let ty = self.any_type();
        let root = self.root(&ty, Access::Write)?;
        let target = self.path(&root, &ty, Access::Write, DEPTH);
        if matches!(ty, Type::Integer(_) | Type::Vector(..)) && self.one_in(2) {
            return Some(format!("{target} {}= {};\n", self.total_operator(), self.expression(&ty, DEPTH)));
        }
        let position = self.variables.iter().position(|variable| variable.name == root.name)?;
        let younger = if ty.has_pointers() { self.variables.split_off(position + 1) } else { Vec::new() };
        let value = self.right_side(&ty);
        self.variables.extend(younger);
        Some(format!("{target} = {value};\n"))
    }

    /// A bare literal is stored item by item, and its items may read the target.
    fn right_side(&mut self, ty: &Type) -> String {
        let has_items = matches!(
            ty,
            Type::Vector(..) | Type::Array(..) | Type::Container(Container::Struct | Container::Packed, ..)
        );
        if !has_items || self.one_in(2) {
            return self.expression(ty, DEPTH);
        }
        let literal = self.construct(ty, true, |this, member| this.expression(member, 1));
        if self.one_in(2) {
            literal
        } else {
            format!("if ({}) {literal} else {}", self.condition(1), self.expression(ty, 1))
        }
    }

    fn indirect_store(&mut self) -> Option<String> {
        let ty = self.any_type();
        match &ty {
            Type::Slice(item) => {
                let (target, copy) = (self.expression(&ty, DEPTH), self.name("v"));
                Some(if self.one_in(2) {
                    format!("move({item}, {target}, {});\n", self.expression(&ty, DEPTH))
                } else {
                    format!("{{\nconst {copy} = {};\n@memset({target}, {copy});\n}}\n", self.expression(item, 1))
                })
            }
            Type::Integer(Integer { bits: bits @ (16 | 32 | 64 | 128), .. }) => {
                let (target, size) = (self.place(&ty, Access::Address, DEPTH)?, bits / 8);
                let (index, value) = (self.word(1), self.word(1));
                Some(format!("@as(*[{size}]u8, @ptrCast(&{target}))[{index} % {size}] ^= @truncate({value});\n"))
            }
            Type::Container(Container::Struct, _, fields) if !ty.has_pointers() => {
                let (target, field) = (self.place(&ty, Access::Address, DEPTH)?, self.name("v"));
                let parent = format!("@as(*{ty}, @alignCast(@fieldParentPtr(\"f1\", {field})))");
                let value = self.expression(&fields[0], 1);
                Some(format!(
                    "{{\nconst {field} = &{target}.f1;\nconst {field}_new = {value};\n{parent}.f0 = {field}_new;\n}}\n"
                ))
            }
            Type::Array(..) if !ty.has_pointers() => {
                let (target, copy) = (self.place(&ty, Access::Address, DEPTH)?, self.name("v"));
                let value = self.expression(&ty, DEPTH);
                Some(format!("{{\nvar {copy} = {value};\n@memcpy(&{target}, &{copy});\n}}\n"))
            }
            _ => None,
        }
    }

    pub fn can_fail(&self) -> bool {
        self.exits.first().is_some_and(|exit| exit.jump == "return" && matches!(exit.operand, Some(Type::Fallible(_))))
    }

    pub fn exit(&mut self) -> Option<String> {
        let Exit { jump, operand } = self.try_pick(&self.exits.clone())?;
        Some(match operand {
            Some(Type::Fallible(_)) if self.one_in(2) => format!("{jump} {}", self.failure()),
            Some(ty) => format!("{jump} {}", self.expression(&ty, 1)),
            None => jump,
        })
    }

    fn jump(&mut self) -> Option<String> {
        let exit = self.exit()?;
        Some(format!("if ({}) {exit};\n", self.condition(1)))
    }

    fn label(&mut self, jumps: &[&str], operand: Option<&Type>) -> String {
        let label = self.name("l");
        self.exits
            .extend(jumps.iter().map(|jump| Exit { jump: format!("{jump} :{label}"), operand: operand.cloned() }));
        label
    }

    fn while_loop(&mut self) -> String {
        let limit = self.word(1);
        let counter = self.bind(&Type::Integer(WORD), Storage::Constant);
        let otherwise = if self.one_in(3) { format!(" else {}", self.block()) } else { String::new() };
        let label = self.label(&["break", "continue"], None);
        let rest = if self.one_in(3) {
            let test = format!("{counter} += 1;\nif ({counter} > {limit} % 4) break;\n");
            format!("(true) {}", self.block_after(&test))
        } else {
            format!("({counter} < {limit} % 4) : ({counter} += 1) {}{otherwise}", self.block())
        };
        format!("{{\nvar {counter}: u32 = 0;\n§{label}: while {rest}\n}}\n")
    }

    fn for_loop(&mut self) -> String {
        let ty = self.any_type();
        let (sequence, item) = match &ty {
            Type::Slice(item) => (self.expression(&ty, DEPTH), item),
            // The call makes a copy, as Zig does not say whether a loop sees its body's stores to the array.
            Type::Array(_, item) => (format!("choose({ty}, true, {}, undefined)", self.expression(&ty, 1)), item),
            _ => {
                let (limit, label) = (self.word(1), self.label(&["break", "continue"], None));
                return format!("§{label}: for (0..{limit} % 4) |_| {}\n", self.block());
            }
        };
        let label = self.label(&["break", "continue"], None);
        if matches!(ty, Type::Slice(_)) {
            let name = self.bind(&Type::Pointer(item.clone()), Storage::Constant);
            return format!("§{label}: for ({sequence}) |*{name}| {}\n", self.block_after(&format!("_ = &{name};\n")));
        }
        format!("§{label}: for ({sequence}) {}\n", self.capturing_block(item))
    }

    fn switch(&mut self) -> String {
        if let Some(ty) = self.types.iter().find(|ty| matches!(ty, Type::Enum(..))).cloned() {
            let (operand, first) = (self.expression(&ty, DEPTH), self.block());
            return format!("switch ({operand}) {{\n.f1 => {first},\nelse => {},\n}}\n", self.block());
        }
        let integer = Some(self.any_integer()).filter(|integer| integer.bits > 4).unwrap_or(WORD);
        let operand = self.integer(integer, DEPTH);
        let (mask, items) =
            self.pick(&[(" & 7", ["0", "2, 5"]), (" & 7", ["1...3", "4, 6...7"]), ("", ["0, 1", "3...15"])]);
        let prongs: String = items.map(|items| part("", &format!("{items} => {},\n", self.block()))).concat();
        format!("switch ({operand}{mask}) {{\n{prongs}else => {},\n}}\n", self.block())
    }

    fn labelled_switch(&mut self) -> String {
        let (fuel, operand) = (self.name("v"), self.word(1));
        let label = self.label(&["break"], None);
        let prongs = ["0", "1, 2", "else"].map(|items| {
            let next = if self.one_in(2) { self.random.below(4).to_string() } else { format!("{} % 4", self.word(1)) };
            let again = format!("if ({fuel} > 0) {{\n{fuel} -= 1;\ncontinue :{label} {next};\n}}\n");
            format!("{items} => {{\n{}{}}},\n", part("", &(self.block() + "\n")), part("", &again))
        });
        format!(
            "{{\nvar {fuel}: u8 = 3;\n_ = &{fuel};\n§{label}: switch ({operand} % 4) {{\n{}}}\n}}\n",
            prongs.concat()
        )
    }

    fn labelled_block(&mut self) -> String {
        let ty = self.value_type();
        let block = self.scoped(|this| {
            let label = this.label(&["break"], Some(&ty));
            format!("{label}: {{\n{}\nbreak :{label} {};\n}}", this.block(), this.expression(&ty, 1))
        });
        self.define(&ty, &block)
    }

    fn deferral(&mut self) -> String {
        let keyword = if self.can_fail() && self.one_in(2) { "errdefer" } else { "defer" };
        let exits = mem::take(&mut self.exits);
        let block = self.block();
        self.exits = exits;
        format!("{keyword} {block}\n")
    }

    /// Takes an optional, an error union or a tagged union apart.
    fn unwrapping(&mut self) -> Option<String> {
        let mut types = self.types.clone();
        types.retain(|ty| matches!(ty, Type::Optional(_) | Type::Fallible(_) | Type::Container(Container::Union, ..)));
        let ty = self.try_pick(&types)?;
        let (copy, value) = (self.name("v"), self.expression(&ty, DEPTH));
        let test = match &ty {
            Type::Optional(payload) => format!("if ({copy}) {} else {}", self.capturing_block(payload), self.block()),
            Type::Fallible(payload) => {
                format!("if ({copy}) {} else |{copy}_error| note(code({copy}_error));", self.capturing_block(payload))
            }
            Type::Container(_, _, fields) => {
                let (first, second) = (self.capturing_block(&fields[0]), self.expression(&fields[1], 1));
                let rest = if fields.len() > 2 { "else => {},\n" } else { "" };
                format!(
                    "switch ({copy}) {{\n.f0 => {first},\n.f1 => |*{copy}_field| {copy}_field.* = {second},\n{rest}}}"
                )
            }
            _ => unreachable!(),
        };
        Some(format!("{{\nvar {copy} = {value};\n_ = &{copy};\n{test}\nnote({copy});\n}}\n"))
    }
}
