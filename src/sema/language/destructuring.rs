//! `a, const b = value`
//!
//! The recipients go down to the branches of the value as a [`Hint::Items`]. Each branch stores the items for memory,
//! and yields a tuple from which the new variables take theirs.

use crate::index::Id;
use crate::sema::body::Recipient;
use crate::sema::body::overwrites::EarlyStore;
use crate::sema::language::locations::Reach;
use crate::sema::program::report::counted;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{self, Expr, NodeKind};

impl<'a> Body<'_, 'a> {
    /// `a, const b = value`
    pub fn destructure(&mut self, syntax: &ast::Destructure<'a>) -> Outcome<()> {
        self.comptime_if(syntax.is_comptime, |this| {
            let recipients = syntax.targets.iter().map(|target| this.recipient(target)).collect::<Outcome<Vec<_>>>()?;
            let rest = this.evaluate(syntax.value, Hint::Items(this.program.arena.alloc_slice_copy(&recipients)))?;
            for (index, target) in syntax.targets.iter().enumerate() {
                if let NodeKind::Variable(variable) = target.kind {
                    let item = this.extract(rest, index as u64)?;
                    this.declare(variable, item.at(rest.span))?;
                }
            }
            Ok(())
        })
    }

    fn recipient(&mut self, target: Expr<'a>) -> Outcome<Recipient> {
        Ok(match target.kind {
            NodeKind::Variable(variable) => {
                Recipient::Variable(variable.ty.map(|ty| self.evaluate_type(ty)).transpose()?)
            }
            _ if self.is_discard(target) => Recipient::Discard,
            _ => Recipient::Memory(self.assignable(target)?),
        })
    }

    /// Evaluates one branch of a destructured value. Each item of a `.{ ... }` is stored before the next is evaluated.
    pub fn destructured(&mut self, node: Expr<'a>, recipients: &[Recipient]) -> Outcome {
        let NodeKind::ArrayInit(None, items) = node.kind else {
            let whole = self.evaluate(node, Hint::None)?;
            return self.distribute(whole, recipients);
        };
        self.check_recipient_count(items.len() as u64, recipients)?;
        let mut stores = Vec::new();
        let rest = items.iter().zip(recipients).map(|(item, &recipient)| match recipient {
            Recipient::Discard => self.evaluate(item, Hint::Discard).and_then(|operand| self.discard(operand)),
            Recipient::Variable(ty) => self.evaluate_to(item, ty),
            Recipient::Memory(address) => {
                let start = self.code.instruction_count();
                self.evaluate_into(address, item, Reach::Direct)?;
                let is_plain = self.pointer_of(address).bit_range.is_none();
                stores.extend(self.latest_store().filter(|store| is_plain && store.index() >= start));
                Ok(self.void())
            }
        });
        let rest = rest.collect::<Outcome<Vec<_>>>()?;
        let tuple = self.anonymous_tuple(&rest)?;
        let end = self.code.instruction_count();
        let stores = stores.into_iter().map(|store| EarlyStore { store, later: store.index()..end });
        self.warn_of_overwrites(&stores.collect::<Vec<_>>());
        Ok(tuple)
    }

    /// The same for a value that has been computed.
    pub fn distribute(&mut self, whole: Operand, recipients: &[Recipient]) -> Outcome {
        if self.pool.as_tuple(whole.ty).is_none() && self.pool.as_sequence(whole.ty).is_none() {
            return self.fail_expected(whole.span, "a tuple, an array or a vector", whole.ty);
        }
        self.at(whole.span, |this| this.check_recipient_count(this.pool.item_count(whole.ty), recipients))?;
        if recipients.iter().all(|recipient| matches!(recipient, Recipient::Variable(None))) {
            return Ok(whole);
        }
        let rest = self.unpack(whole)?.into_iter().zip(recipients).map(|(item, &recipient)| match recipient {
            Recipient::Discard => self.discard(item),
            Recipient::Variable(ty) => ty.map_or(Ok(item), |ty| self.coerce(item, ty)),
            Recipient::Memory(address) => self.store(address, item).map(|()| self.void()),
        });
        let rest = rest.collect::<Outcome<Vec<_>>>()?;
        self.anonymous_tuple(&rest)
    }

    fn check_recipient_count(&mut self, found: u64, recipients: &[Recipient]) -> Outcome<()> {
        if found == recipients.len() as u64 {
            return Ok(());
        }
        self.fail(format!("this has {}, but it is destructured into {}", counted(found, "item"), recipients.len()))
    }
}
