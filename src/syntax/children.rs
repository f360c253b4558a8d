//! The expressions directly inside a node.

use super::ast::{Else, Expr, ForInput, Node, NodeKind, Placement, ProngItem, Prototype};

impl<'a> Node<'a> {
    /// In source order. The members of a container are not among them, since they are evaluated by themselves.
    pub fn children(&self) -> Vec<Expr<'a>> {
        use NodeKind::*;
        let body_of = |otherwise: Option<Else<'a>>| otherwise.map(|otherwise| otherwise.body);
        match self.kind {
            Invalid | Identifier { .. } | Integer(_) | BigInteger { .. } | Float(_) | String(_) => Vec::new(),
            EnumLiteral(_) | ErrorValue(_) | Unreachable | ErrorSetType(_) | Container(_) => Vec::new(),
            Grouped(only) | Unary(_, only) | AddressOf(only) | Dereference(only) | Unwrap(only) | Try(only) => {
                vec![only]
            }
            Field(only, _) | Comptime(only) | Nosuspend(only) | Suspend(only) | Resume(only) => vec![only],
            Defer(only) | Errdefer(only) | OptionalType(only) => vec![only],
            Binary(_, left, right) | And(left, right) | Or(left, right) | Orelse(left, right) => vec![left, right],
            Index(left, right) | Assign(_, left, right) | ErrorUnionType(left, right) => vec![left, right],
            Break(_, value) | Continue(_, value) | Return(value) | AnyframeType(value) => present([value]),
            Catch(catch) => vec![catch.operand, catch.handler],
            Slice(slice) => present([Some(slice.object), Some(slice.start), slice.end, slice.sentinel]),
            Call(callee, arguments) => [&[callee], *arguments].concat(),
            BuiltinCall(_, arguments) => arguments.to_vec(),
            StructInit(ty, fields) => ty.into_iter().chain(fields.iter().map(|field| field.value)).collect(),
            ArrayInit(ty, items) => ty.iter().chain(*items).copied().collect(),
            Assembly(assembly) => {
                let operands = assembly.outputs.iter().chain(assembly.inputs).map(|operand| operand.operand);
                [assembly.template].into_iter().chain(operands).chain(assembly.clobbers).collect()
            }
            Block(block) => block.statements.to_vec(),
            If(syntax) => present([Some(syntax.condition), Some(syntax.body), body_of(syntax.otherwise)]),
            While(syntax) => {
                present([Some(syntax.condition), syntax.continuation, Some(syntax.body), body_of(syntax.otherwise)])
            }
            For(syntax) => {
                let inputs = syntax.inputs.iter().flat_map(ForInput::expressions);
                inputs.chain([syntax.body]).chain(body_of(syntax.otherwise)).collect()
            }
            Switch(switch) => {
                let mut children = vec![switch.operand];
                for prong in switch.prongs {
                    children.extend(prong.items.iter().flat_map(ProngItem::expressions).chain([prong.body]));
                }
                children
            }
            Variable(variable) => {
                variable.ty.into_iter().chain(variable.placement.expressions()).chain(variable.value).collect()
            }
            Destructure(syntax) => [syntax.targets, &[syntax.value]].concat(),
            ArrayType(array) => present([Some(array.length), array.sentinel, Some(array.element)]),
            PointerType(pointer) => {
                let (offset, size) = pointer.bit_range.unzip();
                present([pointer.sentinel, pointer.alignment, offset, size, pointer.address_space, Some(pointer.child)])
            }
            FunctionType(prototype) => prototype.expressions(),
        }
    }
}

fn present<const COUNT: usize>(nodes: [Option<Expr<'_>>; COUNT]) -> Vec<Expr<'_>> {
    nodes.into_iter().flatten().collect()
}

impl<'a> Placement<'a> {
    pub fn expressions(self) -> impl Iterator<Item = Expr<'a>> {
        [self.alignment, self.address_space, self.section].into_iter().flatten()
    }
}

impl<'a> Prototype<'a> {
    pub fn expressions(&self) -> Vec<Expr<'a>> {
        let parameters = self.parameters.iter().filter_map(|parameter| parameter.ty);
        parameters
            .chain(self.placement.expressions())
            .chain(self.calling_convention)
            .chain([self.return_type])
            .collect()
    }
}

impl<'a> ForInput<'a> {
    fn expressions(&self) -> Vec<Expr<'a>> {
        match *self {
            Self::Sequence(sequence) => vec![sequence],
            Self::Range { start, end, .. } => present([Some(start), end]),
        }
    }
}

impl<'a> ProngItem<'a> {
    fn expressions(&self) -> Vec<Expr<'a>> {
        match *self {
            Self::Value(value) => vec![value],
            Self::Range { first, last, .. } => vec![first, last],
            Self::Unnamed(_) => Vec::new(),
        }
    }
}
