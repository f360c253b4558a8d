//! Errors for what a shading language allows and Zig does not. Each says how to write it, in the user's own words.

use std::path::Path;

use crate::diagnostic::{Error, Note};
use crate::dialects;
use crate::pool::Type;
use crate::sema::values::places::Intent;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::{BinaryOperator, Expr, Name, NodeKind};

impl<'a> Body<'_, 'a> {
    /// Fails for arithmetic on a matrix or on a pointer to a varying, and for that between a vector and a number.
    pub fn refuse_shading_arithmetic(
        &mut self,
        operator: BinaryOperator,
        left: Operand,
        right: Operand,
    ) -> Outcome<()> {
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
        let is_plain = |operand: Operand| self.pool.is_number(self.pool.scalar_of(operand.ty));
        let is_vector = |operand: Operand| self.pool.lanes(operand.ty).is_some();
        let advice = match (is_plain(left), is_plain(right)) {
            (true, true) if is_vector(left) == is_vector(right) => return Ok(()),
            (true, true) if let Some(advice) = self.broadcast_advice(operator, left, right) => {
                let error = self.no_common_type(left, right).help(advice);
                return self.raise(error);
            }
            _ if !matches!(operator, Add | Subtract | Multiply | Divide) => return Ok(()),
            // The difference of two pointers is a distance.
            _ if operator == Subtract && self.pool.as_pointer(right.ty).is_some() && !is_plain(left) => return Ok(()),
            _ => self
                .matrix_advice(operator, left, right)
                .map(Note::advice)
                .or(self.dereference_advice(left))
                .or(self.dereference_advice(right)),
        };
        let Some(advice) = advice else { return Ok(()) };
        let message = format!("this operator does not apply to {} and {}", self.show(left.ty), self.show(right.ty));
        self.raise(Error::new(self.here, message).with([advice]))
    }

    /// One operand is a vector, and the other a number.
    fn broadcast_advice(&self, operator: BinaryOperator, left: Operand, right: Operand) -> Option<String> {
        use BinaryOperator::*;
        let function = match operator {
            Add => "add",
            Subtract => "sub",
            Multiply => "mul",
            Divide => "div",
            ShiftLeft | ShiftLeftSaturate | ShiftRight | Concatenate | Repeat | MergeErrorSets => return None,
            _ => "",
        };
        let is_vector_first = self.pool.lanes(left.ty).is_some();
        let (vector, number) = if is_vector_first { (left, right) } else { (right, left) };
        let (lane, v, k) = (self.pool.scalar_of(vector.ty), self.quote(vector.span, "v"), self.quote(number.span, "k"));
        let is_literal =
            number.ty == Type::COMPTIME_INT || (number.ty == Type::COMPTIME_FLOAT && self.pool.is_float(lane));
        let k = match (self.pool.is_float(number.ty), self.pool.is_float(lane)) {
            _ if is_literal || number.ty == lane => k.into(),
            (true, false) => return Some("convert the lanes with '@floatFromInt', or the number with '@trunc'".into()),
            (false, true) => format!("@as({}, @floatFromInt({k}))", self.pool.type_name(lane)),
            (true, true) => format!("@as({}, @floatCast({k}))", self.pool.type_name(lane)),
            (false, false) => format!("@as({}, @intCast({k}))", self.pool.type_name(lane)),
        };
        let splat = format!("'@as({}, @splat({k}))'", self.pool.type_name(vector.ty));
        let (first, second) = if is_vector_first { (v, &k[..]) } else { (&k[..], v) };
        let call = match function {
            "" => return Some(format!("make a vector of the number with {splat}")),
            "mul" => format!("gpu.scale({v}, {k})"),
            _ => format!("gpu.{function}({first}, {second})"),
        };
        Some(format!("write '{call}' with the shader library, or make a vector of the number with {splat}"))
    }

    fn matrix_advice(&self, operator: BinaryOperator, left: Operand, right: Operand) -> Option<String> {
        let is_first = self.is_matrix(left.ty);
        let (matrix, other) = if is_first { (left, right) } else { (right, left) };
        if !self.is_matrix(matrix.ty) {
            return None;
        }
        let (m, ty) = (self.quote_receiver(matrix.span, "m"), self.pool.through_single_pointer(other.ty));
        let x = if ty == other.ty {
            self.quote(other.span, "x").into()
        } else {
            format!("{}.*", self.quote_receiver(other.span, "x"))
        };
        let call = match (operator, self.pool.is_number(ty), self.is_matrix(ty)) {
            (BinaryOperator::Multiply, true, _) => format!("{m}.scale({x})"),
            (BinaryOperator::Multiply, ..) if is_first => format!("{m}.mul({x})"),
            (BinaryOperator::Multiply, ..) => format!("{m}.mulLeft({x})"),
            (BinaryOperator::Divide, true, _) if is_first => format!("{m}.scale(1.0 / @as(f32, {x}))"),
            (BinaryOperator::Add, _, true) => format!("{m}.add({x})"),
            (BinaryOperator::Subtract, _, true) => {
                format!("{m}.add({}.scale(-1))", self.quote_receiver(other.span, "x"))
            }
            _ => return None,
        };
        Some(format!("a matrix has methods in place of operators: write '{call}'"))
    }

    /// Adds what to write to an error about indexing a `ty`.
    pub fn with_indexing_advice(&self, error: Error, object: Span, ty: Type) -> Error {
        if !self.is_matrix(ty) {
            return error;
        }
        error.help(format!("index its columns, as in '{}.columns[0]'", self.quote_receiver(object, "m")))
    }

    /// For `vector.name`, which is the current expression. `outer` is the vector's type, or that of a pointer to it.
    pub fn swizzle_advice(&self, outer: Type, name: Name, intent: Intent) -> String {
        let ty = self.pool.through_single_pointer(outer);
        let object = self.quote_receiver(Span::new(self.here.start, name.span.start.saturating_sub(1)), "v");
        let value = if ty == outer { object.into() } else { format!("{object}.*") };
        let lane = |letter| ["xyzw", "rgba", "stpq"].iter().find_map(|set| set.find(letter));
        let lanes: Option<Vec<_>> = name.text.chars().map(lane).collect();
        let (count, letters) = (self.pool.lanes(ty).unwrap_or_default() as usize, name.text);
        match lanes.as_deref() {
            Some(lanes @ ([_] | [_, _] | [_, _, _] | [_, _, _, _])) if lanes.iter().any(|&lane| lane >= count) => {
                format!("it has only {count} lanes, of which the first is '{object}[0]'")
            }
            Some([only]) => format!("write '{object}[{only}]'"),
            Some([_, _] | [_, _, _] | [_, _, _, _]) if intent == Intent::Address => {
                let pointer = if ty == outer { format!("&{object}") } else { object.into() };
                format!("write 'gpu.set({pointer}, .{letters}, value)' with the shader library")
            }
            Some([_, _] | [_, _, _] | [_, _, _, _]) if dialects::library_has(letters) => {
                format!("write 'gpu.{letters}({value})' with the shader library")
            }
            Some([_, _] | [_, _, _] | [_, _, _, _]) => {
                format!("write 'gpu.swizzle({value}, .{letters})' with the shader library")
            }
            _ if dialects::library_has(letters) => format!("the shader library has the function 'gpu.{letters}'"),
            _ => "index a vector, as in 'v[0]', or rearrange it with '@shuffle'".into(),
        }
    }

    /// Fails if the target of an assignment is the constant pointer to an output or a buffer.
    pub fn refuse_assigning_the_pointer(&mut self, address: Operand) -> Outcome<()> {
        let outer = self.pointer_of(address);
        let is_writable = self.pool.as_pointer(outer.child).is_some_and(|pointer| !pointer.is_const);
        if !outer.is_const || !is_writable || !self.is_interface_pointer(outer.child) {
            return Ok(());
        }
        let advice = self.advise_dereference("write through it", address.span);
        self.raise(Error::new(address.span, "this is constant, so it cannot be assigned to").with([advice]))
    }

    /// Adds advice to error number `first`, if a call of the library has failed with that.
    pub fn advise_on_call(&mut self, callee: Expr<'a>, arguments: &[Expr<'a>], first: usize) {
        let (Some(error), true) = (self.program.reports.errors.get(first), self.program.is_users(self.here)) else {
            return;
        };
        let name = if let NodeKind::Field(_, name) = callee.kind { name.text } else { "" };
        let is_inside = self.program.sources.is_embedded(error.span);
        let takes_pointer = name.starts_with("interpolateAt") || name.starts_with("set");
        let advice = match arguments {
            [texture, at, ..] if name == "texture" && error.span == texture.span => {
                let (texture, at) = (self.quote_receiver(texture.span, "map"), self.quote(at.span, "uv"));
                Some(Note::advice(format!(
                    "this function declares a texture; sample one with '{texture}.sample({at})'"
                )))
            }
            _ if is_inside && !takes_pointer => arguments.iter().find_map(|node| self.argument_advice(node)),
            _ => None,
        };
        self.program.reports.errors[first].notes.extend(advice);
    }

    /// For an argument that names a pointer. Only a name can be evaluated again without any effect.
    fn argument_advice(&mut self, node: Expr<'a>) -> Option<Note> {
        if !matches!(node.kind, NodeKind::Identifier { .. } | NodeKind::Field(..)) {
            return None;
        }
        let operand = self.hypothetically(|this| this.evaluate(node, Hint::None)).ok()?;
        self.dereference_advice(operand.at(node.span))
    }

    /// For a name that `ty` lacks, if that is a namespace of the shader library. `known` are those that it has.
    pub fn library_advice<'n>(&self, ty: Type, missing: Name, known: impl Iterator<Item = &'n str>) -> Option<Note> {
        let name = missing.text;
        let counterpart = match self.embedded_path_of(ty)? {
            path if path == "shader.zig" => dialects::advice(name),
            path if path == "shader/subgroup.zig" => {
                dialects::advice(&format!("subgroup{}{}", name.get(..1)?.to_uppercase(), &name[1..]))
            }
            _ => return None,
        };
        let nearest = || Some(Note::misspelling(missing.span.end, name, dialects::nearest(name, known)?));
        counterpart.map(Note::advice).or_else(nearest)
    }

    /// Or a pointer to one.
    fn is_matrix(&self, ty: Type) -> bool {
        self.embedded_path_of(self.pool.through_single_pointer(ty)) == Some(Path::new("shader/matrix.zig"))
    }

    fn embedded_path_of(&self, ty: Type) -> Option<&Path> {
        self.program.files.embedded_path(self.program.namespaces[self.pool.container_id(ty)?].file)
    }
}
