//! The items of a `switch`: evaluating them, and checking that they cover each value exactly once.

use std::rc::Rc;

use dashu_int::IBig;
use rustc_hash::FxHashMap;

use crate::diagnostic::Error;
use crate::pool::{Type, TypeKind, Value, ValueKind};
use crate::sema::{Body, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, NodeKind, ProngItem};

/// An inline `else` or range is expanded into at most this many prongs.
const MAX_EXPANSION: u32 = 1 << 16;

/// The values of one prong, in the type of the switch's key.
#[derive(Default)]
pub struct Items {
    pub values: Vec<Value>,
    /// Both ends are included.
    pub ranges: Vec<(Value, Value)>,
}

pub struct Cases {
    /// What is compared: the operand's own type, or the tag of a union.
    pub key: Type,
    /// Parallel to the prongs.
    pub items: Vec<Items>,
    pub else_prong: Option<usize>,
    /// The prong with `_`.
    pub unnamed_prong: Option<usize>,
    /// The named values that no prong lists, for the types that have names.
    pub unlisted: Option<Vec<Value>>,
}

impl Cases {
    /// About how much memory this takes.
    fn bytes(&self) -> usize {
        let values = self.items.iter().map(|items| &items.values).chain(&self.unlisted).map(Vec::len).sum::<usize>();
        size_of::<Self>() + size_of_val(&self.items[..]) + values * size_of::<Value>()
    }
}

/// A range of integers that one item covers.
struct Interval {
    first: IBig,
    last: IBig,
    span: Span,
}

/// An `else` that only passes an error on may stay, so that generic code need not know the exact set.
fn only_forwards(body: Expr) -> bool {
    matches!(
        body.kind,
        NodeKind::Unreachable | NodeKind::Identifier { .. } | NodeKind::Return(_) | NodeKind::Comptime(_)
    )
}

/// Whether the cases of a switch depend on nothing but the type of its operand.
fn has_only_literals(syntax: &ast::Switch) -> bool {
    let is_literal = |node: Expr| matches!(node.kind, NodeKind::EnumLiteral(_) | NodeKind::Integer(_));
    let mut items = syntax.prongs.iter().flat_map(|prong| prong.items);
    items.all(|item| matches!(item, ProngItem::Value(node) if is_literal(node)))
}

fn is_comptime_unreachable(body: Expr) -> bool {
    matches!(body.kind, NodeKind::Comptime(inner) if matches!(inner.kind, NodeKind::Unreachable))
}

impl<'a> Body<'_, 'a> {
    /// Evaluates the items of a switch on `operand`, and checks that they cover each of its values once.
    pub fn switch_cases(&mut self, syntax: &ast::Switch<'a>, operand: Operand) -> Outcome<Rc<Cases>> {
        let identity = (syntax.operand.span, operand.ty);
        if let Some(cases) = self.program.switch_cases.get(&identity) {
            self.pool.budget.spend(syntax.prongs.len() as u64)?;
            return Ok(Rc::clone(cases));
        }
        let cases = Rc::new(self.evaluate_cases(syntax, operand)?);
        if has_only_literals(syntax) {
            self.pool.hold(cases.bytes());
            self.program.switch_cases.insert(identity, Rc::clone(&cases));
        }
        Ok(cases)
    }

    fn evaluate_cases(&mut self, syntax: &ast::Switch<'a>, operand: Operand) -> Outcome<Cases> {
        let key = self.switch_key_type(operand)?;
        let mut cases = Cases { key, items: Vec::new(), else_prong: None, unnamed_prong: None, unlisted: None };
        let mut seen = FxHashMap::default();
        let mut intervals = Vec::new();
        for (index, prong) in syntax.prongs.iter().enumerate() {
            self.pool.budget.spend(4 * prong.items.len() as u64)?;
            let mut items = Items::default();
            if prong.items.is_empty() {
                cases.else_prong = Some(index);
            }
            for item in prong.items {
                match *item {
                    ProngItem::Unnamed(_) if self.members(key)?.is_open => cases.unnamed_prong = Some(index),
                    ProngItem::Unnamed(_) => {
                        return self.fail("a '_' prong is only for a non-exhaustive enum; use 'else'");
                    }
                    ProngItem::Range { span, .. } if !self.pool.is_integer(key) => {
                        let error = Error::new(
                            operand.span,
                            format!("{} is not an integer, so it has no ranges", self.show(key)),
                        );
                        return self.raise(error.note(span, "list the values of this range one by one"));
                    }
                    ProngItem::Range { first, last, span } => {
                        let range = self.at(span, |this| this.switch_range(key, first, last))?;
                        intervals.extend(self.interval(range, span));
                        items.ranges.push(range);
                    }
                    ProngItem::Value(node) => {
                        let Some(value) = self.switch_value(key, node, prong)? else { continue };
                        if let Some(earlier) = seen.insert(value, node.span) {
                            return self.fail_listed_twice(node.span, earlier);
                        }
                        intervals.extend(self.interval((value, value), node.span));
                        items.values.push(value);
                    }
                }
            }
            cases.items.push(items);
        }
        cases.unlisted =
            self.named_values(key)?.map(|all| all.into_iter().filter(|value| !seen.contains_key(value)).collect());
        let covers_integers = self.check_intervals(key, intervals)?;
        // An editor asks about the prongs that have been typed so far.
        if !self.frame.is_indexed {
            self.check_coverage(syntax, &cases, operand.ty, covers_integers)?;
        }
        Ok(cases)
    }

    fn switch_key_type(&mut self, operand: Operand) -> Outcome<Type> {
        let ty = operand.ty;
        self.layout(ty)?;
        if let Some(tag) = self.enum_of(ty)? {
            return Ok(tag);
        }
        let help = match self.pool.kind(ty) {
            TypeKind::Int(_) | TypeKind::ComptimeInt | TypeKind::Bool | TypeKind::Void | TypeKind::Type => {
                return Ok(ty);
            }
            TypeKind::ErrorSet(_) | TypeKind::EnumLiteral | TypeKind::Function(_) => return Ok(ty),
            TypeKind::Pointer(pointer) if !pointer.is_slice() => return Ok(ty),
            _ if self.pool.is_packed(ty) => return Ok(ty),
            TypeKind::Optional(_) | TypeKind::ErrorUnion { .. } => "unwrap it first",
            _ if self.pool.is_union(ty) => "declare it as 'union(enum)'",
            _ => "use 'if' instead",
        };
        self.raise(Error::new(operand.span, format!("{} cannot be switched on", self.show(ty))).help(help))
    }

    /// `None` for an error that the set lacks, whose prong says that it is unreachable.
    fn switch_value(&mut self, key: Type, node: Expr<'a>, prong: &ast::Prong) -> Outcome<Option<Value>> {
        if let (Some(errors), NodeKind::ErrorValue(name)) = (self.errors_of(key)?, node.kind)
            && is_comptime_unreachable(prong.body)
            && !errors.contains(&self.pool.error(name.text))
        {
            return Ok(None);
        }
        self.evaluate_defined(node, key).map(Some)
    }

    fn switch_range(&mut self, key: Type, first: Expr<'a>, last: Expr<'a>) -> Outcome<(Value, Value)> {
        let range = (self.evaluate_defined(first, key)?, self.evaluate_defined(last, key)?);
        if self.pool.integer(range.0) > self.pool.integer(range.1) {
            return self.fail("this range starts after its end");
        }
        Ok(range)
    }

    fn interval(&self, (first, last): (Value, Value), span: Span) -> Option<Interval> {
        Some(Interval { first: self.pool.integer(first)?, last: self.pool.integer(last)?, span })
    }

    fn fail_listed_twice<T>(&mut self, span: Span, earlier: Span) -> Outcome<T> {
        self.raise(Error::new(span, "this value is already covered").note(earlier, "it is covered here"))
    }

    /// Checks that no two intervals overlap, and tells whether they cover every integer behind the key.
    fn check_intervals(&mut self, key: Type, mut intervals: Vec<Interval>) -> Outcome<bool> {
        intervals.sort_by(|one, other| one.first.cmp(&other.first));
        if let Some([one, other]) = intervals.array_windows().find(|[one, other]| other.first <= one.last) {
            let (earlier, later) = if one.span.start < other.span.start { (one, other) } else { (other, one) };
            return self.fail_listed_twice(later.span, earlier.span);
        }
        let covered: IBig = intervals.iter().map(|interval| &interval.last - &interval.first + IBig::ONE).sum();
        let is_counted = self.pool.as_int(key).is_some() || self.pool.is_packed(key);
        Ok(is_counted && self.layout(key)?.bit_size.is_some_and(|bits| covered == IBig::ONE << bits as usize))
    }

    /// Every value of a type whose values have names.
    fn named_values(&mut self, ty: Type) -> Outcome<Option<Vec<Value>>> {
        Ok(match self.pool.kind(ty) {
            TypeKind::Void => Some(vec![Value::VOID]),
            TypeKind::Bool => Some(vec![Value::FALSE, Value::TRUE]),
            TypeKind::ErrorSet(_) => self
                .errors_of(ty)?
                .map(|errors| errors.iter().map(|&error| self.pool.value(ty, ValueKind::Error(error))).collect()),
            _ if self.pool.is_enum(ty) => {
                let members = self.members(ty)?;
                Some((0..members.fields.len()).map(|field| self.pool.enum_value(members, field)).collect())
            }
            _ => None,
        })
    }

    fn check_coverage(
        &mut self,
        syntax: &ast::Switch<'a>,
        cases: &Cases,
        subject: Type,
        covers_integers: bool,
    ) -> Outcome<()> {
        let leaves_unnamed = self.members(subject)?.is_open && cases.unnamed_prong.is_none();
        let is_complete =
            cases.unlisted.as_ref().map_or(covers_integers, |unlisted| unlisted.is_empty() && !leaves_unnamed);
        match (cases.else_prong.map(|index| &syntax.prongs[index]), is_complete) {
            (Some(prong), true) if !(self.pool.is_error_set(cases.key) && only_forwards(prong.body)) => {
                self.fail_at(prong.span, "this 'else' is never reached, since every value has a prong")
            }
            (None, false) => {
                let unlisted =
                    cases.unlisted.iter().flatten().map(|&value| format!("'{}'", self.pool.value_text(value)));
                let help = match unlisted.take(8).collect::<Vec<_>>().join(", ") {
                    names if names.is_empty() => "add an 'else' prong".into(),
                    names => format!("add a prong for {names}, or an 'else'"),
                };
                self.raise(
                    Error::new(self.here, format!("this switch does not cover every {}", self.show(cases.key)))
                        .help(help),
                )
            }
            _ => Ok(()),
        }
    }

    /// The prong that a known key selects.
    pub fn select_prong(&mut self, cases: &Cases, key: Value) -> Option<usize> {
        let integer = self.pool.integer(key);
        let in_range =
            |&(first, last): &(Value, Value)| (self.pool.integer(first)..=self.pool.integer(last)).contains(&integer);
        let listed =
            cases.items.iter().position(|items| items.values.contains(&key) || items.ranges.iter().any(in_range));
        match (listed, cases.unnamed_prong) {
            (Some(prong), _) => Some(prong),
            (None, Some(prong)) if self.pool.enum_field(key).is_none() => Some(prong),
            (None, _) => cases.else_prong,
        }
    }

    /// Each value of a range, unless there are more than `limit`.
    pub fn expand_range(&mut self, (first, last): (Value, Value), limit: u32) -> Option<Vec<Value>> {
        let (ty, first, last) = (self.pool.type_of(first), self.pool.integer(first)?, self.pool.integer(last)?);
        let count = u32::try_from(last - &first + IBig::ONE).ok().filter(|&count| count <= limit)?;
        Some((0..count).map(|step| self.pool.int(ty, &first + step)).collect())
    }

    /// Each value for which an inline prong is analysed.
    pub fn inline_values(&mut self, cases: &Cases, prong: usize) -> Outcome<Vec<Value>> {
        let mut values = cases.items[prong].values.clone();
        let mut ranges = cases.items[prong].ranges.clone();
        if cases.else_prong == Some(prong) {
            let bits = if self.pool.is_packed(cases.key) { self.layout(cases.key)?.bit_size } else { None };
            let int = self.pool.as_int(cases.key).map(|int| (int.min(), int.max()));
            let whole = int.or(bits.map(|bits| (IBig::ZERO, (IBig::ONE << bits as usize) - IBig::ONE)));
            match (&cases.unlisted, whole) {
                (Some(unlisted), _) if !self.members(cases.key)?.is_open || cases.unnamed_prong.is_some() => {
                    values.extend(unlisted)
                }
                (None, Some((min, max))) => ranges.push((self.pool.int(cases.key, min), self.pool.int(cases.key, max))),
                _ => return self.fail(format!("'inline else' cannot list the values of {}", self.show(cases.key))),
            }
        }
        for range in ranges {
            let Some(expanded) = self.expand_range(range, MAX_EXPANSION) else {
                return self.fail(format!("an inline prong can cover at most {MAX_EXPANSION} values"));
            };
            values.extend(expanded);
        }
        values.retain(|&value| self.select_prong(cases, value) == Some(prong));
        Ok(values)
    }
}
