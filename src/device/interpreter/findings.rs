//! What the interpreter finds wrong with a run.

use std::fmt;

use indexmap::IndexMap;

use super::program::StepId;

/// A run shows no more kinds of fault than this.
const MAX_FINDINGS: usize = 20;

/// One fault of a program, at the first time that it happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Finding {
    /// What went wrong.
    pub fault: Remark,
    /// What explains it, such as the other access of a race.
    pub notes: Vec<Remark>,
    pub(crate) is_race: bool,
}

/// A message about an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Remark {
    /// One line.
    pub message: String,
    /// `None` if the module has no lines.
    pub line: Option<SourceLine>,
}

/// A place in the source, as a module names it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SourceLine {
    /// As the compiler was given it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 if it is unknown.
    pub column: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.path, self.line, self.column)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Remark { message, line }) in std::iter::once(&self.fault).chain(&self.notes).enumerate() {
            let place = line.as_ref().map(|line| format!("{line}: ")).unwrap_or_default();
            write!(formatter, "{}{place}{message}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// Faults with equal keys are the same mistake.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// The earlier step in the program comes first.
    Race(StepId, StepId),
    /// The step that made the value.
    Undefined(StepId),
    Other(StepId),
}

#[derive(Default)]
pub struct Findings(IndexMap<Key, Finding>);

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn wants(&self, key: Key) -> bool {
        self.0.len() < MAX_FINDINGS && !self.0.contains_key(&key)
    }

    pub fn add(&mut self, key: Key, finding: Finding) {
        self.0.insert(key, finding);
    }

    /// A read that came before the write that it races with also found nothing written, which is no second mistake.
    pub fn into_list(self) -> Vec<Finding> {
        let races =
            |step| self.0.keys().any(|&key| matches!(key, Key::Race(one, other) if one == step || other == step));
        let mut list = Vec::new();
        for (&key, finding) in &self.0 {
            let lines = |finding: &Finding| {
                finding.notes.iter().chain([&finding.fault]).map(|remark| remark.line.clone()).collect::<Vec<_>>()
            };
            let is_repeat = finding.fault.line.is_some() && list.iter().any(|other| lines(other) == lines(finding));
            if !is_repeat && !matches!(key, Key::Undefined(step) if races(step)) {
                list.push(finding.clone());
            }
        }
        list
    }
}
