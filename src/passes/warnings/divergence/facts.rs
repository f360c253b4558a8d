//! What is known of the bytes of a value or a variable. Bytes of which nothing is said are the same for all.

use std::ops::Range;

use smallvec::SmallVec;

use crate::ir::GlobalId;
use crate::source::Span;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Facts(SmallVec<[(Range<u64>, Fact); 1]>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fact {
    Differs(Cause),
    /// It differs as an invocation's id does: it stays below the next multiple of this number.
    Counts(Cause, u32),
    PointsTo(Target),
}

/// Where a difference between invocations first appears.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cause {
    pub source: Source,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Input(GlobalId),
    Atomic,
    Subgroup,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target {
    pub variable: Variable,
    pub position: Position,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    /// One that each invocation has for itself and may change, by its position in the state.
    Slot(usize),
    Global(GlobalId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Position {
    At(u64),
    Within(Range<u64>),
}

impl Position {
    pub const ANYWHERE: Self = Self::Within(0..u64::MAX);
}

impl Fact {
    fn cause(&self) -> Option<Cause> {
        match *self {
            Self::Differs(cause) | Self::Counts(cause, _) => Some(cause),
            Self::PointsTo(_) => None,
        }
    }
}

impl Facts {
    pub fn of(bytes: Range<u64>, fact: Fact) -> Self {
        Self(SmallVec::from_buf([(bytes, fact)]))
    }

    /// Of a value of `size` bytes that differs as a whole, if there is a cause.
    pub fn differing(size: u64, cause: Option<Cause>) -> Self {
        cause.map(|cause| Self::of(0..size, Fact::Differs(cause))).unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Why some byte may differ.
    pub fn cause(&self) -> Option<Cause> {
        self.0.iter().find_map(|(_, fact)| fact.cause())
    }

    /// The fact, if there is just one.
    pub fn only(&self) -> Option<&Fact> {
        if let [(_, fact)] = &self.0[..] { Some(fact) } else { None }
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.0.iter().filter_map(|(_, fact)| if let Fact::PointsTo(target) = fact { Some(target) } else { None })
    }

    /// Of a pointer that has moved within each variable that it may point to.
    pub fn moved(mut self, position: impl Fn(&Target) -> Position) -> Self {
        for (_, fact) in &mut self.0 {
            if let Fact::PointsTo(target) = fact {
                target.position = position(target);
            }
        }
        self
    }

    /// Of some of the bytes, counted from the first of those.
    pub fn part(&self, bytes: Range<u64>) -> Self {
        let overlapping = self.0.iter().filter(|(own, _)| own.start < bytes.end && bytes.start < own.end);
        let cut = |own: &Range<u64>| own.start.max(bytes.start) - bytes.start..own.end.min(bytes.end) - bytes.start;
        Self(overlapping.map(|(own, fact)| (cut(own), fact.clone())).collect())
    }

    /// Says of all of `size` bytes what holds of any.
    pub fn spread(&self, size: u64) -> Self {
        let mut spread = Self::differing(size, self.cause());
        for target in self.targets() {
            spread.add(0..size, Fact::PointsTo(target.clone()));
        }
        spread
    }

    /// Forgets some bytes.
    pub fn clear(&mut self, bytes: Range<u64>) {
        for (own, fact) in std::mem::take(&mut self.0) {
            let remains = [own.start..own.end.min(bytes.start), own.start.max(bytes.end)..own.end];
            self.0.extend(remains.into_iter().filter(|rest| !rest.is_empty()).map(|rest| (rest, fact.clone())));
        }
    }

    /// Adds the facts of a value that may be at `offset`. Returns whether any is new.
    pub fn include(&mut self, offset: u64, other: &Self) -> bool {
        let mut is_new = false;
        for (bytes, fact) in &other.0 {
            is_new |= self.add(offset.saturating_add(bytes.start)..offset.saturating_add(bytes.end), fact.clone());
        }
        is_new
    }

    /// Returns whether it is new. The first cause stays, and a pointer that has two positions in a variable may have
    /// any, so that a loop runs out of news.
    pub fn add(&mut self, bytes: Range<u64>, fact: Fact) -> bool {
        for (_, known) in self.0.iter_mut().filter(|(own, _)| own.start <= bytes.start && bytes.end <= own.end) {
            match (known, &fact) {
                (known, _) if *known == fact => return false,
                (Fact::Differs(_), Fact::Differs(_) | Fact::Counts(..)) => return false,
                (Fact::PointsTo(known), Fact::PointsTo(new)) if known.variable == new.variable => {
                    return std::mem::replace(&mut known.position, Position::ANYWHERE) != Position::ANYWHERE;
                }
                _ => {}
            }
        }
        let is_something = !bytes.is_empty();
        self.0.extend(is_something.then_some((bytes, fact)));
        is_something
    }
}
