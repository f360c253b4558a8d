//! `if`, `and`, `or`, `orelse`, `catch` and `try`.

use crate::diagnostic::Error;
use crate::pool::{Type, Value};
use crate::sema::body::frame::Local;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{self, Capture, Expr, NodeKind};

/// An evaluated condition of an `if` or a `while`.
#[derive(Clone, Copy)]
pub struct Condition {
    pub holds: Operand,
    /// The optional or error union whose payload is captured.
    subject: Option<Place>,
}

fn intent_of(hint: Hint) -> Intent {
    match hint {
        Hint::Reference(_) => Intent::Address,
        Hint::Choice(_) => Intent::ReadLater,
        _ => Intent::Read,
    }
}

impl<'a> Body<'_, 'a> {
    /// Evaluates the condition of an `if` or a `while`. Its captures say whether it is a bool.
    pub fn condition(
        &mut self,
        node: Expr<'a>,
        capture: Option<&Capture>,
        otherwise: Option<ast::Else>,
    ) -> Outcome<Condition> {
        let captures_error = otherwise.is_some_and(|otherwise| otherwise.capture.is_some());
        if capture.is_none() && !captures_error {
            return Ok(Condition { holds: self.evaluate_as(node, Type::BOOL)?, subject: None });
        }
        let intent = if capture.is_some_and(|capture| capture.star.is_some()) { Intent::Address } else { Intent::Read };
        let (subject, value) = self.subject(node, intent)?;
        let holds = if captures_error { self.is_payload(value)? } else { self.is_present(value)? };
        Ok(Condition { holds: holds.at(node.span), subject: Some(subject) })
    }

    /// Evaluates what is to be unwrapped: the place from which its payload is taken, and its value.
    pub fn subject(&mut self, node: Expr<'a>, intent: Intent) -> Outcome<(Place, Operand)> {
        let place = self.locate(node, intent)?;
        let value = self.at(node.span, |this| this.read(place))?.at(node.span);
        let stays_in_place = intent == Intent::Address || (intent != Intent::Read && !matches!(place, Place::Value(_)));
        Ok((if stays_in_place { self.value_or_memory(place, intent)? } else { Place::Value(value) }, value))
    }

    /// Binds a capture to a place, or with `*` to its address.
    pub fn bind_capture(&mut self, capture: &Capture<'a>, place: Place) -> Outcome<()> {
        let operand = if capture.star.is_some() { self.address(place)? } else { self.read(place)? };
        self.bind(capture.binder, Local::Value(operand));
        Ok(())
    }

    /// Binds the capture of the arm in which a condition holds.
    pub fn bind_payload(&mut self, condition: Condition, capture: Option<&Capture<'a>>) -> Outcome<()> {
        let Some(subject) = condition.subject else { return Ok(()) };
        let payload = self.payload_place(subject)?;
        match capture {
            Some(capture) => self.bind_capture(capture, payload),
            None if self.place_type(payload)? == Type::VOID => Ok(()),
            None => self.raise(
                Error::new(self.here, "this does not use the payload of its error union")
                    .help("capture it, or drop it with '|_|'"),
            ),
        }
    }

    /// The `else` of an `if` or a `while`.
    pub fn else_arm(
        &mut self,
        condition: Condition,
        arm: Option<ast::Else<'a>>,
        hint: Hint<'a>,
        label: Option<u32>,
    ) -> Outcome {
        let Some(arm) = arm else { return self.yield_value(self.void(), hint) };
        match condition.subject {
            Some(subject) => self.error_arm(subject, arm.capture, arm.body, hint, label),
            None => self.evaluate(arm.body, hint),
        }
    }

    /// The prongs of a `switch` on a captured error are peers of the payload, so they arrive at its label.
    fn error_arm(
        &mut self,
        subject: Place,
        capture: Option<&Capture<'a>>,
        body: Expr<'a>,
        hint: Hint<'a>,
        label: Option<u32>,
    ) -> Outcome {
        let Some(capture) = capture else { return self.evaluate(body, hint) };
        let whole = self.read(subject)?;
        let error = self.error_of(whole)?;
        self.bind(capture.binder, Local::Value(error));
        match (body.kind, label) {
            (NodeKind::Switch(switch), Some(label)) if switch.label.is_none() => {
                self.at(body.span, |this| this.switch_into(body, switch, label))
            }
            _ => self.evaluate(body, hint),
        }
    }

    /// `if`, with or without captures and an `else`.
    pub fn if_expression(&mut self, node: Expr<'a>, syntax: &ast::If<'a>, hint: Hint<'a>) -> Outcome {
        let condition = self.condition(syntax.condition, syntax.capture, syntax.otherwise);
        let condition = self.after_head(node, condition)?;
        let then = |this: &mut Self| {
            this.bind_payload(condition, syntax.capture)?;
            this.evaluate(syntax.body, hint)
        };
        self.branch_to_label(condition.holds, hint, then, |this, label| {
            this.else_arm(condition, syntax.otherwise, hint, label)
        })
    }

    /// `or` if `decisive` is true, and otherwise `and`.
    pub fn short_circuit(&mut self, left: Expr<'a>, right: Expr<'a>, decisive: bool) -> Outcome {
        let first = self.evaluate_as(left, Type::BOOL)?;
        let mut second = None;
        let decided = |this: &mut Self| Ok(this.boolean(decisive));
        let undecided =
            |this: &mut Self| this.evaluate_as(right, Type::BOOL).inspect(|operand| second = operand.value());
        let hint = Hint::Type(Type::BOOL);
        let result = if decisive {
            self.branch(first, hint, decided, undecided)
        } else {
            self.branch(first, hint, undecided, decided)
        }?;
        Ok(if second == Some(Value::from_bool(decisive)) { self.boolean(decisive) } else { result })
    }

    /// The payload of a subject, as a context with this hint wants it.
    fn yield_payload(&mut self, subject: Place, hint: Hint<'a>) -> Outcome {
        let payload = self.payload_place(subject)?;
        self.yield_place(payload, hint)
    }

    /// `optional orelse fallback`
    pub fn orelse(&mut self, optional: Expr<'a>, fallback: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let (subject, value) = self.subject(optional, intent_of(hint))?;
        let is_present = self.is_present(value.at(self.here))?;
        self.branch(is_present, hint, |this| this.yield_payload(subject, hint), |this| this.evaluate(fallback, hint))
    }

    /// `operand catch |error| handler`
    pub fn catch(&mut self, syntax: &ast::Catch<'a>, hint: Hint<'a>) -> Outcome {
        let (subject, value) = self.fallible(syntax.operand, intent_of(hint), hint)?;
        let is_payload = self.is_payload(value.at(self.here))?;
        let handle =
            |this: &mut Self, label| this.error_arm(subject, syntax.capture.as_ref(), syntax.handler, hint, label);
        self.branch_to_label(is_payload, hint, |this| this.yield_payload(subject, hint), handle)
    }

    /// The operand of `try` or `catch`. A call gets the result type, so that `try .init()` finds its function.
    fn fallible(&mut self, node: Expr<'a>, intent: Intent, hint: Hint<'a>) -> Outcome<(Place, Operand)> {
        let (Some(payload), NodeKind::Call(..) | NodeKind::BuiltinCall(..)) = (hint.ty(), node.kind) else {
            return self.subject(node, intent);
        };
        let wrapped = self.pool.error_union_type(Type::ANYERROR, payload);
        let value = self.evaluate(node, Hint::Type(wrapped))?;
        Ok((Place::Value(value), value))
    }

    /// `try operand`: returns its error, or gives the place of its payload.
    pub fn try_place(&mut self, operand: Expr<'a>, intent: Intent, hint: Hint<'a>) -> Outcome<Place> {
        let (subject, value) = self.fallible(operand, intent, hint)?;
        let is_payload = self.is_payload(value)?;
        self.guard(is_payload, |this| {
            let error = this.error_of(value)?;
            this.trace_error(false)?;
            this.return_operand(error)
        })?;
        self.payload_place(subject)
    }
}
