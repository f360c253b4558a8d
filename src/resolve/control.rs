//! Conditionals, loops, switches, and the jumps out of them.

use super::expressions::{Use, is_string};
use super::resolver::Resolver;
use super::scopes::{LocalKind, is_discard};
use super::{Binding, Definition, NameKind};
use crate::diagnostic::Error;
use crate::source::Span;
use crate::syntax::ast::{
    Capture, Catch, Else, Expr, For, ForInput, If, Name, NodeId, NodeKind, Prong, ProngItem, Switch, While,
};

/// A construct that a `break` or `continue` may refer to.
pub struct Target<'a> {
    node: NodeId,
    label: Option<&'a Name<'a>>,
    kind: TargetKind,
    /// The use of its result, and so of each `break`'s value.
    how: Use,
    is_label_used: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetKind {
    Block,
    Loop,
    /// A loop as its `else` branch sees it: only a labelled `break` still refers to it.
    FinishedLoop,
    /// `by_pointer` if a prong takes the address of the operand.
    Switch {
        by_pointer: bool,
    },
}

impl<'a> Resolver<'a> {
    pub fn with_target(
        &mut self,
        node: Expr<'a>,
        label: Option<&'a Name<'a>>,
        kind: TargetKind,
        how: Use,
        visit: impl FnOnce(&mut Self),
    ) {
        if let Some(label) = label
            && let Some(outer) =
                self.frame.targets.iter().filter_map(|target| target.label).find(|outer| outer.text == label.text)
        {
            self.fail(
                Error::new(label.span, format!("the label '{}' is already in use", label.text))
                    .note(outer.span, "it is here"),
            );
        }
        self.note_definitions(|| {
            label.map(|&label| Definition::new(label, NameKind::Label, node.span).within(node.span))
        });
        self.frame.targets.push(Target { node: node.id, label, kind, how, is_label_used: false });
        visit(self);
        let unused = self.frame.targets.pop().filter(|target| !target.is_label_used && !self.frame.has_failed);
        if let Some(label) = unused.and_then(|target| target.label) {
            self.report_and_continue(Error::new(label.span, format!("the label '{}' is never used", label.text)));
        }
    }

    pub fn conditional(&mut self, conditional: &If<'a>, how: Use) {
        self.expression(conditional.condition, subject_use(conditional.capture));
        self.with_captures(conditional.capture, conditional.body, how);
        if let Some(otherwise) = conditional.otherwise {
            self.with_captures(otherwise.capture, otherwise.body, how);
        }
    }

    pub fn catch_handler(&mut self, catch: &Catch<'a>, how: Use) {
        if let Some(capture) = &catch.capture {
            self.check_not_discarded(capture);
        }
        if let (Some(error), NodeKind::Switch(switch)) = (catch.capture, catch.handler.kind)
            && matches!(switch.operand.kind, NodeKind::Identifier { name, .. } if name == error.binder.name.text)
            && let Some(capture) =
                switch.prongs.iter().flat_map(|prong| prong.captures).find(|capture| capture.star.is_some())
        {
            self.reject(capture.binder.name.span, "an error is captured by value; remove the '*'");
        }
        self.with_captures(&catch.capture, catch.handler, how);
    }

    pub fn while_loop(&mut self, node: Expr<'a>, repetition: &While<'a>, how: Use) {
        self.check_inline_is_needed(node, repetition.label, repetition.is_inline);
        self.expression(repetition.condition, subject_use(repetition.capture));
        self.with_target(node, repetition.label, TargetKind::Loop, how, |this| {
            this.scoped(|this| {
                this.declare_captures(repetition.capture);
                this.values(repetition.continuation);
                this.branch(repetition.body, Use::Value);
            });
            this.loop_else(repetition.otherwise, how);
        });
    }

    pub fn for_loop(&mut self, node: Expr<'a>, repetition: &For<'a>, how: Use) {
        self.check_inline_is_needed(node, repetition.label, repetition.is_inline);
        self.check_for_shape(node.span, repetition);
        for input in repetition.inputs {
            match *input {
                ForInput::Sequence(sequence) => self.value(sequence),
                ForInput::Range { start, end, .. } => self.values([start].into_iter().chain(end)),
            }
        }
        self.with_target(node, repetition.label, TargetKind::Loop, how, |this| {
            this.with_captures(repetition.captures, repetition.body, Use::Value);
            this.loop_else(repetition.otherwise, how);
        });
    }

    pub fn switch(&mut self, node: Expr<'a>, switch: &Switch<'a>, how: Use) {
        let operand_use = subject_use(switch.prongs.iter().flat_map(|prong| prong.captures));
        self.expression(switch.operand, operand_use);
        let elses = switch.prongs.iter().filter(|prong| prong.items.is_empty());
        self.check_at_most_one("else", elses.map(|prong| prong.span.at(prong.span.start)));
        let items = switch.prongs.iter().flat_map(|prong| prong.items);
        self.check_at_most_one("_", items.filter(|item| matches!(item, ProngItem::Unnamed(_))).map(ProngItem::span));
        self.with_target(
            node,
            switch.label,
            TargetKind::Switch { by_pointer: operand_use == Use::Place },
            how,
            |this| {
                switch.prongs.iter().for_each(|prong| this.prong(prong, how));
            },
        );
    }

    pub fn break_jump(&mut self, node: Expr<'a>, label: Option<&Name<'a>>, value: Option<Expr<'a>>) {
        let how = self.find_target(node, label, "break").map_or(Use::Value, |(_, how)| how);
        value.into_iter().for_each(|value| self.reachable(value, how, node.span));
        if let Binding::Target(target) = self.resolution.binding(node.id)
            && value.is_some_and(|value| self.resolution.ends_in_literal(value))
        {
            self.resolution.given_literals.insert(target);
        }
    }

    pub fn continue_jump(&mut self, node: Expr<'a>, label: Option<&Name<'a>>, value: Option<Expr<'a>>) {
        let kind = self.find_target(node, label, "continue").map(|(kind, _)| kind);
        match (kind, value) {
            (Some(TargetKind::Block | TargetKind::FinishedLoop), _) => {
                self.reject(node.span, "only a running loop or a switch can be continued")
            }
            (Some(TargetKind::Loop), Some(_)) => self.reject(node.span, "a loop is continued without a value"),
            (Some(TargetKind::Switch { .. }), None) => {
                self.reject(node.span, "a switch is continued with the next value to switch on")
            }
            _ => {}
        }
        if let Binding::Target(target) = self.resolution.binding(node.id) {
            self.resolution.continued.insert(target);
        }
        let by_pointer = kind == Some(TargetKind::Switch { by_pointer: true });
        value.into_iter().for_each(|value| self.expression(value, if by_pointer { Use::Place } else { Use::Value }));
    }

    fn find_target(&mut self, node: Expr<'a>, label: Option<&Name<'a>>, keyword: &str) -> Option<(TargetKind, Use)> {
        let position = self.frame.targets.iter().rposition(|target| match label {
            Some(label) => target.label.is_some_and(|own| own.text == label.text),
            None => target.kind == TargetKind::Loop,
        });
        let Some(position) = position else {
            match label {
                Some(label) => {
                    self.reject(label.span, format!("nothing around this '{keyword}' has the label '{}'", label.text))
                }
                None => self.reject(node.span, format!("this '{keyword}' is not inside a loop")),
            }
            return None;
        };
        if let Some((defer, _)) = self.frame.context.defer.filter(|&(_, outside)| position < outside) {
            self.fail(
                Error::new(node.span, format!("'{keyword}' cannot leave deferred code"))
                    .note(defer, "it is deferred here"),
            );
        }
        let target = &mut self.frame.targets[position];
        target.is_label_used |= label.is_some();
        let Target { node: construct, label: own, kind, how, .. } = *target;
        self.bind(node.id, Binding::Target(construct));
        if let Some((label, own)) = label.zip(own) {
            self.note_use(label.span, own.span);
        }
        Some((kind, how))
    }

    fn loop_else(&mut self, otherwise: Option<Else<'a>>, how: Use) {
        if let (Some(otherwise), Some(target)) = (otherwise, self.frame.targets.last_mut()) {
            target.kind = TargetKind::FinishedLoop;
            self.with_captures(otherwise.capture, otherwise.body, how);
        }
    }

    fn prong(&mut self, prong: &Prong<'a>, how: Use) {
        for item in prong.items {
            match *item {
                ProngItem::Value(value) if is_string(value) => {
                    self.reject(value.span, "a switch cannot compare strings")
                }
                ProngItem::Value(value) => self.value(value),
                ProngItem::Range { first, last, .. } => self.values([first, last]),
                ProngItem::Unnamed(span) if prong.is_inline => self.reject(span, "the '_' prong cannot be inline"),
                ProngItem::Unnamed(_) => {}
            }
        }
        if let Some(last) = prong.captures.last().filter(|last| last.star.is_none()) {
            self.check_not_discarded(last);
        }
        if let Some(star) = prong.captures.get(1).and_then(|tag| tag.star) {
            self.reject(star, "a tag is captured by value; remove the '*'");
        }
        self.with_captures(prong.captures, prong.body, how);
    }

    fn with_captures<'c>(&mut self, captures: impl IntoIterator<Item = &'c Capture<'a>>, body: Expr<'a>, how: Use)
    where
        'a: 'c,
    {
        self.scoped(|this| {
            this.declare_captures(captures);
            this.branch(body, how);
        });
    }

    fn declare_captures<'c>(&mut self, captures: impl IntoIterator<Item = &'c Capture<'a>>)
    where
        'a: 'c,
    {
        for capture in captures {
            if let Some(star) = capture.star
                && is_discard(capture.binder)
            {
                self.report_and_continue(Error::new(star, "'_' captures nothing, so it takes no '*'"));
            }
            self.declare_local(capture.binder, LocalKind::Capture);
            let name = capture.binder.name;
            self.note_local(Definition::new(name, NameKind::Constant, name.span).inferred(true));
        }
    }

    fn check_not_discarded(&mut self, capture: &Capture<'a>) {
        if is_discard(capture.binder) {
            self.report_and_continue(Error::new(
                capture.binder.name.span,
                "this capture is optional, so leave it out instead of discarding it",
            ));
        }
    }

    fn check_inline_is_needed(&mut self, node: Expr<'a>, label: Option<&Name<'a>>, is_inline: bool) {
        if is_inline {
            let keyword = if label.is_some() { node.span.caret - "inline ".len() as u32 } else { node.span.start };
            self.check_not_comptime(node.span.at(keyword), "inline");
        }
    }

    fn check_at_most_one(&mut self, name: &str, mut prongs: impl Iterator<Item = Span>) {
        if let (Some(first), Some(second)) = (prongs.next(), prongs.next()) {
            self.fail(
                Error::new(second, format!("this switch already has a prong for '{name}'")).note(first, "it is here"),
            );
        }
    }

    fn check_for_shape(&mut self, span: Span, repetition: &For<'a>) {
        let For { inputs, captures, .. } = *repetition;
        if let Some(extra) = captures.get(inputs.len()) {
            return self.reject(extra.binder.name.span, "the loop has no input for this capture");
        }
        if let Some(extra) = inputs.get(captures.len()) {
            return self.reject(extra.span(), "this input of the loop needs a capture");
        }
        for (input, capture) in inputs.iter().zip(captures) {
            match input {
                ForInput::Range { end: None, .. } if is_discard(capture.binder) => {
                    self.report_and_continue(Error::new(
                        capture.binder.name.span,
                        "a counter without an end has no effect when it is discarded",
                    ));
                }
                ForInput::Range { .. } if capture.star.is_some() => {
                    self.reject(capture.binder.name.span, "a counter has no address to capture")
                }
                _ => {}
            }
        }
        if inputs.iter().all(|input| matches!(input, ForInput::Range { end: None, .. })) {
            self.reject(span, "none of this loop's inputs has an end");
        }
    }
}

/// A capture by pointer takes the address of what is tested.
fn subject_use<'c, 'a: 'c>(captures: impl IntoIterator<Item = &'c Capture<'a>>) -> Use {
    if captures.into_iter().any(|capture| capture.star.is_some()) { Use::Place } else { Use::Value }
}
