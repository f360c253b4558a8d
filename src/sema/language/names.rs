//! Expressions that name something: from their syntax to a place.

use crate::diagnostic::Error;
use crate::pool::{Address, IntAlias, IntType, PointerSize, Type, TypeKind, Value};
use crate::resolve::{Binding, Primitive};
use crate::sema::body::frame::Local;
use crate::sema::language::choices::always_jumps;
use crate::sema::language::expressions::{forwards_hint, passes_on};
use crate::sema::program::namespaces::Capture;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Exit, Hint, Operand, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::{Expr, NodeKind};

fn is_block(node: Expr) -> bool {
    match node.kind {
        NodeKind::Grouped(inner) => is_block(inner),
        kind => matches!(kind, NodeKind::Block(_)),
    }
}

impl<'a> Body<'_, 'a> {
    /// The place that an expression names. Any other expression is evaluated, and is its own place.
    pub fn locate(&mut self, node: Expr<'a>, intent: Intent) -> Outcome<Place> {
        let place = self.at(node.span, |this| match node.kind {
            NodeKind::Identifier { name, .. } => {
                this.identifier(node, name).inspect(|&place| this.index_place(node.span, place))
            }
            NodeKind::Grouped(inner) => this.locate(inner, intent),
            NodeKind::Field(object, name) => {
                if let Some(length) = this.length_behind_runtime_path(object, *name)? {
                    return Ok(Place::Value(length));
                }
                let object = this.locate_whole(object, intent)?;
                this.member(object, *name, intent).inspect(|&place| this.index_place(name.span, place))
            }
            NodeKind::BuiltinCall(Builtin::Field, [object, name]) => this.member_by_string(object, name, intent),
            NodeKind::Index(object, index) => this.index_expression(object, index, intent),
            NodeKind::Dereference(pointer) => {
                let pointer = this.evaluate(pointer, Hint::None)?;
                this.dereference(pointer)
            }
            NodeKind::Unwrap(optional) => {
                let optional = this.locate(optional, intent)?;
                this.unwrap_optional(optional, intent)
            }
            NodeKind::Try(operand) => this.try_place(operand, intent, Hint::None),
            _ if intent == Intent::Address && forwards_hint(node) => {
                this.evaluate(node, Hint::Reference(None)).map(Place::Memory)
            }
            NodeKind::Orelse(_, fallback) if intent == Intent::Receive && always_jumps(fallback) => {
                this.evaluate(node, Hint::Reference(None)).map(Place::Memory)
            }
            _ if intent != Intent::Read && passes_on(node) => {
                let object = this.choice(node)?;
                this.object_place(&object)
            }
            _ => this.evaluate(node, Hint::None).map(Place::Value),
        });
        if self.frame.is_indexed {
            self.explore_rest(node, place.is_err());
        }
        let place = place?;
        Ok(match place {
            Place::Value(operand) => Place::Value(operand.at(node.span)),
            Place::Memory(pointer) => Place::Memory(pointer.at(node.span)),
            Place::Declaration(_) => place,
        })
    }

    /// The place of which a part is taken. The part is read after the deferred code of a block has run.
    pub fn locate_whole(&mut self, node: Expr<'a>, intent: Intent) -> Outcome<Place> {
        self.locate(node, if intent == Intent::Read && is_block(node) { Intent::ReadLater } else { intent })
    }

    fn identifier(&mut self, node: Expr<'a>, name: &str) -> Outcome<Place> {
        match self.binding(node.id) {
            Binding::Local(slot) => match self.frame.local(slot) {
                Local::Value(operand) => Ok(Place::Value(operand)),
                Local::Memory(pointer) => Ok(Place::Memory(pointer)),
                Local::Unbound => Err(Exit::Generic),
                Local::Poisoned(reported) => Err(reported.into()),
            },
            Binding::Declaration { depth, index } => {
                let container = self.enclosing_container(depth);
                Ok(Place::Declaration(self.query().nth_declaration(container, index)))
            }
            Binding::Primitive(primitive) => Ok(Place::Value(self.primitive(primitive))),
            Binding::Captured(index) => match self.program.namespaces[self.frame.container].captures[index as usize] {
                Capture::Value(value) => Ok(Place::Value(self.known(value))),
                Capture::Runtime(ty) if self.code.is_hypothetical => {
                    Ok(Place::Value(Operand::placeholder(ty, node.span)))
                }
                _ => {
                    self.fail(format!("'{name}' belongs to a function around this type, and is not known at comptime"))
                }
            },
            Binding::Discard => self.fail("'_' can only be assigned to"),
            Binding::None
                if self.frame.is_indexed
                    && let Some(place) = self.assumed_meaning(name) =>
            {
                Ok(place)
            }
            Binding::None | Binding::Target(_) => self.fail_as_broken(),
        }
    }

    fn primitive(&mut self, primitive: Primitive) -> Operand {
        let word = self.program.target.pointer_bits;
        let alias = |signed, bits, alias| TypeKind::Int(IntType { signed, bits, alias: Some(alias) });
        let kind = match primitive {
            Primitive::True => return self.known(Value::TRUE),
            Primitive::False => return self.known(Value::FALSE),
            Primitive::Null => return self.known(Value::NULL),
            Primitive::Undefined => return self.known(Value::UNDEFINED),
            Primitive::Anyerror => return self.type_operand(Type::ANYERROR),
            Primitive::Int { signed, bits } => TypeKind::Int(IntType { signed, bits, alias: None }),
            Primitive::Float { bits } => TypeKind::Float { bits, is_long_double: false },
            Primitive::CLongdouble => TypeKind::Float { bits: 64, is_long_double: true },
            Primitive::Usize => alias(false, word, IntAlias::Size),
            Primitive::Isize => alias(true, word, IntAlias::Size),
            Primitive::CChar => alias(true, 8, IntAlias::Char),
            Primitive::CShort => alias(true, 16, IntAlias::Short),
            Primitive::CUshort => alias(false, 16, IntAlias::Short),
            Primitive::CInt => alias(true, 32, IntAlias::Int),
            Primitive::CUint => alias(false, 32, IntAlias::Int),
            Primitive::CLong => alias(true, word, IntAlias::Long),
            Primitive::CUlong => alias(false, word, IntAlias::Long),
            Primitive::CLonglong => alias(true, 64, IntAlias::LongLong),
            Primitive::CUlonglong => alias(false, 64, IntAlias::LongLong),
            Primitive::Bool => TypeKind::Bool,
            Primitive::Void => TypeKind::Void,
            Primitive::Noreturn => TypeKind::Noreturn,
            Primitive::Type => TypeKind::Type,
            Primitive::Anyopaque => TypeKind::Anyopaque,
            Primitive::ComptimeInt => TypeKind::ComptimeInt,
            Primitive::ComptimeFloat => TypeKind::ComptimeFloat,
        };
        let ty = self.pool.ty(kind);
        self.type_operand(ty)
    }

    /// `pointer.*`
    fn dereference(&mut self, operand: Operand) -> Outcome<Place> {
        let Some(pointer) = self.pool.as_pointer(operand.ty) else {
            return self.fail_expected(self.here, "a pointer", operand.ty);
        };
        match pointer.size {
            PointerSize::Slice => match self.slice_as_array_pointer(operand)? {
                Some(array) => Ok(Place::Memory(array)),
                None => {
                    self.fail("only a slice whose length is known at comptime can be dereferenced; index it instead")
                }
            },
            PointerSize::Many => {
                let error = Error::new(
                    self.here,
                    format!("{} points to many items, so it cannot be dereferenced", self.show(operand.ty)),
                );
                self.raise(error.help("index it, as in 'pointer[0]'"))
            }
            _ if self.is_undefined(operand) && self.size_of(pointer.child)? > 0 => self.fail_undefined(self.here),
            PointerSize::C if self.known_address(operand) == Some(Address::NULL) && !self.code.is_hypothetical => {
                self.fail("this pointer is null")
            }
            PointerSize::C => self.offset_pointer(operand, 0, pointer.to_one(pointer.child)).map(Place::Memory),
            PointerSize::One => Ok(Place::Memory(operand)),
        }
    }

    /// `&node`, where the result will be coerced to `wanted`.
    pub fn address_of(&mut self, node: Expr<'a>, wanted: Option<Type>) -> Outcome {
        let wanted = wanted.and_then(|ty| self.pool.as_pointer(self.pool.innermost_payload(ty)));
        let pointee = match (wanted.filter(|pointer| pointer.child != Type::ANYOPAQUE), node.kind) {
            (Some(pointer), _) if pointer.size == PointerSize::One => Some(pointer.child),
            (Some(pointer), NodeKind::ArrayInit(None, items)) => {
                Some(self.pool.array_type(items.len() as u64, pointer.child, pointer.sentinel))
            }
            (Some(pointer), NodeKind::StructInit(None, [])) => {
                Some(self.pool.array_type(0, pointer.child, pointer.sentinel))
            }
            _ => None,
        };
        let takes_result_type = match node.kind {
            NodeKind::ArrayInit(None, _)
            | NodeKind::StructInit(None, _)
            | NodeKind::EnumLiteral(_)
            | NodeKind::Call(..)
            | NodeKind::AddressOf(_) => true,
            NodeKind::BuiltinCall(builtin, _) => builtin != Builtin::Field,
            _ => false,
        };
        let place = if takes_result_type {
            Place::Value(self.evaluate(node, Hint::of(pointee))?)
        } else {
            self.locate(node, Intent::Address)?
        };
        match (place, pointee) {
            (Place::Value(literal), None) if let (NodeKind::ArrayInit(..), Some(pointer)) = (node.kind, wanted) => {
                self.check_items_for(literal, pointer)?;
                self.address(place)
            }
            (Place::Value(operand), Some(ty))
                if !matches!(self.binding(node.id), Binding::Local(_) | Binding::Captured(_)) =>
            {
                let coerced = self.try_coerce(operand, ty)?.unwrap_or(operand);
                self.reference(coerced)
            }
            _ => self.address(place),
        }
    }
}
