//! The walk over expressions.

use super::resolver::{Context, Resolver, repeats};
use super::{Binding, Definition, NameKind};
use crate::diagnostic::Error;
use crate::source::Span;
use crate::syntax::Builtin;
use crate::syntax::ast::{ArrayType, Assembly, BinaryOperator, Expr, FieldInit, Name, NodeKind, UnaryOperator};

/// How deeply expressions may nest. Later stages recurse over the tree, and rely on this.
const DEPTH_LIMIT: u32 = 4096;
/// How many inputs, and how many outputs, Zig allows one `asm` expression.
const ASSEMBLY_INPUT_LIMIT: usize = 32;
const ASSEMBLY_OUTPUT_LIMIT: usize = 16;

/// What the surrounding code does with an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Value,
    /// Takes its address, or may.
    Place,
    /// `_ = expression`
    Discard,
    /// `return expression`
    Returned,
    /// `return &expression`
    ReturnedPlace,
}

impl Use {
    /// The use of the whole, given the use of a part.
    fn of_whole(self) -> Self {
        if matches!(self, Self::Place | Self::ReturnedPlace) { Self::Place } else { Self::Value }
    }
}

impl<'a> Resolver<'a> {
    pub fn value(&mut self, node: Expr<'a>) {
        self.expression(node, Use::Value);
    }

    pub fn values(&mut self, nodes: impl IntoIterator<Item = Expr<'a>>) {
        nodes.into_iter().for_each(|node| self.value(node));
    }

    /// An operand whose `user` could never run if the operand left.
    pub fn reachable(&mut self, operand: Expr<'a>, how: Use, user: Span) {
        self.expression(operand, how);
        if always_leaves(operand) {
            self.fail(unreachable_code(user, operand));
        }
    }

    pub fn expression(&mut self, node: Expr<'a>, how: Use) {
        if self.depth >= DEPTH_LIMIT {
            if !self.frame.has_failed {
                self.reject(node.span, format!("expressions nest deeper than the limit of {DEPTH_LIMIT}"));
            }
            self.resolution.broken.insert(node.id);
            return self.mark_broken();
        }
        let breaks = self.frame.breaks;
        self.depth += 1;
        self.dispatch(node, how);
        self.depth -= 1;
        self.position = node.span.end;
        if self.frame.breaks != breaks {
            self.resolution.broken.insert(node.id);
        }
    }

    fn dispatch(&mut self, node: Expr<'a>, how: Use) {
        match node.kind {
            NodeKind::Invalid => self.frame.has_failed = true,
            NodeKind::Identifier { name, quoted } => {
                let binding = self.identifier(Name { text: name, span: node.span }, quoted, how);
                self.bind(node.id, binding);
            }
            NodeKind::Integer(_) | NodeKind::BigInteger { .. } | NodeKind::Float(_) | NodeKind::String(_) => {}
            NodeKind::EnumLiteral(_) | NodeKind::ErrorValue(_) | NodeKind::Unreachable => {}
            NodeKind::Grouped(operand) | NodeKind::Nosuspend(operand) => self.expression(operand, how),
            NodeKind::Unary(UnaryOperator::Negate, zero) if matches!(zero.kind, NodeKind::Integer(0)) => {
                self.report_and_continue(
                    Error::new(zero.span, "an integer has no negative zero").help("write '0', or the float '-0.0'"),
                );
            }
            NodeKind::Unary(_, operand) | NodeKind::Dereference(operand) | NodeKind::OptionalType(operand) => {
                self.value(operand)
            }
            NodeKind::Suspend(operand) | NodeKind::Resume(operand) => self.value(operand),
            NodeKind::Binary(operator, left, right) => self.binary(node, operator, left, right),
            NodeKind::And(left, right) | NodeKind::Or(left, right) => {
                self.value(left);
                self.branch(right, Use::Value);
            }
            NodeKind::ErrorUnionType(set, payload) => self.values([set, payload]),
            NodeKind::AddressOf(operand) => {
                self.expression(operand, if how == Use::Returned { Use::ReturnedPlace } else { Use::Place })
            }
            NodeKind::Unwrap(whole) | NodeKind::Field(whole, _) => self.expression(whole, how.of_whole()),
            NodeKind::Index(object, index) => {
                self.expression(object, how.of_whole());
                self.value(index);
            }
            NodeKind::Slice(slice) => {
                self.expression(slice.object, Use::Place);
                self.values([Some(slice.start), slice.end, slice.sentinel].into_iter().flatten());
            }
            NodeKind::Try(operand) => {
                self.check_may_return(node.span, "try");
                self.reachable(operand, how.of_whole(), node.span);
            }
            NodeKind::Orelse(operand, fallback) => {
                self.expression(operand, how.of_whole());
                self.branch(fallback, how);
            }
            NodeKind::Catch(catch) => {
                self.expression(catch.operand, how.of_whole());
                self.catch_handler(catch, how);
            }
            NodeKind::Call(callee, arguments) => {
                // A method may take the address of its object.
                let is_method = matches!(callee.kind, NodeKind::Field(..) | NodeKind::BuiltinCall(Builtin::Field, _));
                self.expression(callee, if is_method { Use::Place } else { Use::Value });
                self.values(arguments.iter().copied());
            }
            NodeKind::BuiltinCall(builtin, arguments) => self.builtin_call(node.span, builtin, arguments, how),
            NodeKind::StructInit(ty, fields) => self.struct_init(ty, fields),
            NodeKind::ArrayInit(ty, items) => {
                self.initialised_type(ty);
                self.values(items.iter().copied());
            }
            NodeKind::Assembly(assembly) => self.assembly(node.span, assembly),
            NodeKind::Block(block) => self.block(node, block, how),
            NodeKind::If(conditional) => self.conditional(conditional, how),
            NodeKind::While(repetition) => self.while_loop(node, repetition, how),
            NodeKind::For(repetition) => self.for_loop(node, repetition, how),
            NodeKind::Switch(switch) => self.switch(node, switch, how),
            NodeKind::Break(label, value) => self.break_jump(node, label, value),
            NodeKind::Continue(label, value) => self.continue_jump(node, label, value),
            NodeKind::Return(value) => {
                self.check_may_return(node.span, "return");
                value.into_iter().for_each(|value| self.reachable(value, Use::Returned, node.span));
            }
            NodeKind::Comptime(operand) => {
                self.check_not_comptime(node.span, "comptime");
                self.at_comptime(|this| this.expression(operand, how));
            }
            NodeKind::Variable(variable) => self.local_variable(node.span, variable),
            NodeKind::Assign(operator, target, value) => self.assignment(operator.is_some(), target, value),
            NodeKind::Destructure(destructure) => self.destructure(node.span, destructure),
            NodeKind::Defer(body) | NodeKind::Errdefer(body) => {
                let defer = Some((node.span, self.frame.targets.len()));
                self.in_context(Context { defer, ..self.frame.context }, |this| this.value(body));
            }
            NodeKind::ArrayType(array) => self.array_type(array, false),
            NodeKind::PointerType(pointer) => {
                let (offset, size) = pointer.bit_range.unzip();
                self.values(
                    [pointer.sentinel, pointer.alignment, offset, size, pointer.address_space, Some(pointer.child)]
                        .into_iter()
                        .flatten(),
                );
            }
            NodeKind::FunctionType(prototype) => self.function_type(prototype),
            NodeKind::ErrorSetType(names) => {
                self.note_definitions(|| names.iter().map(|&name| Definition::new(name, NameKind::Error, name.span)));
                for (first, name) in repeats(names.iter().copied()) {
                    self.fail(
                        Error::new(name.span, format!("this set already has the error '{}'", name.text))
                            .note(first, "it is here"),
                    );
                }
            }
            NodeKind::AnyframeType(result) => self.values(result),
            NodeKind::Container(container) => self.container(container),
        }
    }

    /// Reports a keyword that asks for what is already the case.
    pub fn check_not_comptime(&mut self, span: Span, keyword: &str) {
        if self.frame.context.is_comptime {
            self.report_and_continue(Error::new(
                span,
                format!("'{keyword}' has no effect here, because this code already runs at comptime"),
            ));
        }
    }

    fn check_may_return(&mut self, span: Span, keyword: &str) {
        if !self.frame.context.in_function {
            self.reject(span, format!("'{keyword}' needs a function to return from"));
        } else if let Some((defer, _)) = self.frame.context.defer {
            self.fail(
                Error::new(span, format!("'{keyword}' cannot leave deferred code")).note(defer, "it is deferred here"),
            );
        }
    }

    fn binary(&mut self, node: Expr<'a>, operator: BinaryOperator, left: Expr<'a>, right: Expr<'a>) {
        if matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight | BinaryOperator::Concatenate) {
            // Zig lets an operand of these be a jump.
            return self.values([left, right]);
        }
        self.reachable(left, Use::Value, node.span);
        self.reachable(right, Use::Value, node.span);
        if matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual) && (is_string(left) || is_string(right))
        {
            self.fail(
                Error::new(node.span, "this would compare the addresses of strings")
                    .help("compare their contents with 'std.mem.eql'"),
            );
        }
    }

    fn builtin_call(&mut self, span: Span, builtin: Builtin, arguments: &[Expr<'a>], how: Use) {
        self.check_arity(span, builtin, arguments.len());
        let context = self.frame.context;
        match (builtin, arguments) {
            (Builtin::TypeOf, _) => {
                let context = Context { in_typeof: true, is_comptime: false, ..context };
                return self.in_context(context, |this| this.values(arguments.iter().copied()));
            }
            (Builtin::As, &[ty, operand]) => {
                self.value(ty);
                return self.reachable(operand, Use::Value, span);
            }
            (Builtin::Field, &[object, name]) => {
                self.expression(object, how.of_whole());
                return self.value(name);
            }
            (Builtin::Import, [path]) if !matches!(path.kind, NodeKind::String(_) | NodeKind::Invalid) => {
                self.reject(path.span, "'@import' takes a string literal");
            }
            (Builtin::InComptime, _) => self.check_not_comptime(span, "@inComptime"),
            (
                Builtin::Src
                | Builtin::BranchHint
                | Builtin::ReturnAddress
                | Builtin::FrameAddress
                | Builtin::Breakpoint
                | Builtin::WorkItemId
                | Builtin::WorkGroupId
                | Builtin::WorkGroupSize
                | Builtin::CVaArg
                | Builtin::CVaCopy
                | Builtin::CVaEnd
                | Builtin::CVaStart,
                _,
            ) if !context.in_function => {
                self.reject(span, format!("'@{}' is only allowed in a function", builtin.name()));
            }
            (Builtin::BranchHint, _) => {
                self.reject(span, "'@branchHint' must be the first statement of a function or a branch")
            }
            (_, &[operand]) if is_pointer_cast(builtin) => self.check_cast_is_new(builtin, operand),
            _ => {}
        }
        self.values(arguments.iter().copied());
    }

    pub fn check_arity(&mut self, span: Span, builtin: Builtin, count: usize) {
        let (needed, qualifier) = match (builtin.arity(), builtin) {
            (Some(exact), _) if count != exact => (exact, ""),
            (None, Builtin::Min | Builtin::Max) if count < 2 => (2, "at least "),
            (None, Builtin::TypeOf) if count < 1 => (1, "at least "),
            _ => return,
        };
        let plural = if needed == 1 { "" } else { "s" };
        self.reject(span, format!("'@{}' takes {qualifier}{needed} argument{plural}, not {count}", builtin.name()));
    }

    /// Directly nested pointer casts act as one, in which each kind counts once.
    fn check_cast_is_new(&mut self, outer: Builtin, mut operand: Expr<'a>) {
        while let NodeKind::BuiltinCall(inner, &[next]) = ungrouped(operand).kind
            && is_pointer_cast(inner)
        {
            if inner == outer {
                return self
                    .reject(ungrouped(operand).span, format!("this cast is already inside an '@{}'", inner.name()));
            }
            operand = next;
        }
    }

    fn struct_init(&mut self, ty: Option<Expr<'a>>, fields: &[FieldInit<'a>]) {
        self.initialised_type(ty);
        if let Some(ty) = ty.filter(|ty| matches!(ty.kind, NodeKind::ArrayType(_)) && !fields.is_empty()) {
            self.reject(ty.span, "the items of an array have no names");
        }
        for (first, name) in repeats(fields.iter().map(|field| field.name)) {
            self.fail(
                Error::new(first, format!("the field '{}' is given twice", name.text))
                    .note(name.span, "it is given again here"),
            );
        }
        self.values(fields.iter().map(|field| field.value));
    }

    fn initialised_type(&mut self, ty: Option<Expr<'a>>) {
        match ty.map(|ty| ty.kind) {
            Some(NodeKind::ArrayType(array)) => self.array_type(array, true),
            _ => self.values(ty),
        }
    }

    fn array_type(&mut self, array: &ArrayType<'a>, has_items: bool) {
        match is_underscore(array.length) {
            true if has_items => self.bind(array.length.id, Binding::Discard),
            true => self
                .reject(array.length.span, "'_' takes its length from the items in '[_]T{ ... }', and there are none"),
            false => self.value(array.length),
        }
        self.values(array.sentinel.into_iter().chain([array.element]));
    }

    fn assembly(&mut self, span: Span, assembly: &Assembly<'a>) {
        self.value(assembly.template);
        for output in assembly.outputs {
            self.expression(output.operand, if output.has_arrow { Use::Value } else { Use::Place });
        }
        self.values(assembly.inputs.iter().map(|input| input.operand).chain(assembly.clobbers));
        if let Some(extra) = assembly.outputs.get(ASSEMBLY_OUTPUT_LIMIT).or(assembly.inputs.get(ASSEMBLY_INPUT_LIMIT)) {
            self.reject(
                extra.name.span,
                format!("assembly takes at most {ASSEMBLY_OUTPUT_LIMIT} outputs and {ASSEMBLY_INPUT_LIMIT} inputs"),
            );
        } else if let Some(second) = assembly.outputs.iter().filter(|output| output.has_arrow).nth(1) {
            self.reject(second.name.span, "only one output can be the value of the expression");
        }
        if self.frame.context.in_function {
            if assembly.outputs.is_empty() && !assembly.is_volatile {
                self.fail(Error::new(span, "assembly without an output would be removed").help("write 'asm volatile'"));
            }
        } else if assembly.is_volatile {
            self.reject(span.at(span.start + "asm ".len() as u32), "'volatile' has no effect outside a function");
        } else if !assembly.outputs.is_empty() || !assembly.inputs.is_empty() || assembly.clobbers.is_some() {
            self.reject(span, "assembly outside a function takes no operands");
        }
    }
}

pub fn ungrouped(mut node: Expr<'_>) -> Expr<'_> {
    while let NodeKind::Grouped(inner) = node.kind {
        node = inner;
    }
    node
}

pub fn is_underscore(node: Expr<'_>) -> bool {
    matches!(node.kind, NodeKind::Identifier { name: "_", quoted: false })
}

pub fn is_string(node: Expr<'_>) -> bool {
    matches!(node.kind, NodeKind::String(_))
}

/// Whether an expression is itself a jump. Zig looks no deeper than this before it knows types.
pub fn always_leaves(node: Expr<'_>) -> bool {
    match ungrouped(node).kind {
        NodeKind::Return(_) | NodeKind::Break(..) | NodeKind::Continue(..) | NodeKind::Unreachable => true,
        NodeKind::BuiltinCall(builtin, _) => matches!(builtin, Builtin::Panic | Builtin::Trap | Builtin::CompileError),
        _ => false,
    }
}

pub fn unreachable_code(span: Span, jump: Expr<'_>) -> Error {
    Error::new(span, "this code can never run").note(jump.span, "control leaves here")
}

fn is_pointer_cast(builtin: Builtin) -> bool {
    matches!(
        builtin,
        Builtin::PtrCast | Builtin::AlignCast | Builtin::ConstCast | Builtin::VolatileCast | Builtin::AddrSpaceCast
    )
}
