//! What the flags of `zspv run` ask for.

use std::time::Duration;

use super::picture::LONGEST_SIDE;
use crate::cli::arguments::Arguments;
use crate::cli::commands::Flag;
use crate::cli::{Failure, settings};

const DEFAULT_REPEATS: u32 = 10;
const MAX_REPEATS: u32 = 10_000;

/// The two sides of `NAME=VALUE`.
pub type Pair<'a> = (&'a str, &'a str);

pub struct Plan<'a> {
    /// The values before the first step.
    pub assignments: Vec<Pair<'a>>,
    /// At least one.
    pub steps: Vec<Step<'a>>,
    pub saves: Vec<Pair<'a>>,
    pub size: Option<[u32; 2]>,
    pub vertices: Option<u32>,
    pub patch_size: Option<u32>,
    pub layers: u32,
    pub viewports: u32,
    /// The entry points of each, between commas.
    pub hit_groups: Vec<&'a str>,
    pub pixel: Option<[u32; 2]>,
    /// How many runs to take the time of.
    pub repeats: u32,
    pub timeout: Duration,
}

/// A dispatch, a launch of rays, or the draw.
pub struct Step<'a> {
    /// Empty for all of the module's.
    pub entry_points: Vec<&'a str>,
    pub groups: Option<[u32; 3]>,
    /// The values that change just before it.
    pub assignments: Vec<Pair<'a>>,
}

impl<'a> Plan<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self, Failure> {
        let (assignments, steps) = steps(arguments)?;
        let repeats = arguments
            .choice(Flag::Repeat, |count| count.parse().ok().filter(|count| (1..=MAX_REPEATS).contains(count)))?;
        Ok(Self {
            assignments,
            steps,
            saves: arguments
                .texts(Flag::Save)?
                .into_iter()
                .map(|text| pair("--save", text))
                .collect::<Result<_, _>>()?,
            size: arguments.choice(Flag::Size, parse_size)?,
            vertices: arguments.choice(Flag::Vertices, parse_count)?,
            patch_size: arguments.choice(Flag::PatchSize, parse_count)?,
            layers: arguments.choice(Flag::Layers, parse_count)?.unwrap_or(1),
            viewports: arguments.choice(Flag::Viewports, parse_count)?.unwrap_or(1),
            hit_groups: arguments.texts(Flag::HitGroup)?,
            pixel: arguments.choice(Flag::Pixel, parse_pixel)?,
            repeats: repeats.unwrap_or(if arguments.has(Flag::Time) { DEFAULT_REPEATS } else { 0 }),
            timeout: settings::timeout(arguments)?,
        })
    }

    /// All that `--set` has said by the time that a step runs, in order.
    pub fn assignments_up_to(&self, step: usize) -> impl Iterator<Item = &Pair<'a>> {
        self.assignments.iter().chain(self.steps[..=step].iter().flat_map(|step| &step.assignments))
    }

    /// The left side of every `--set` and `--save`.
    pub fn targets(&self) -> Vec<&'a str> {
        self.assignments_up_to(self.steps.len() - 1).chain(&self.saves).map(|&(target, _)| target).collect()
    }
}

/// `--set` and `--groups` belong to the `--dispatch` before them. Before the first, they hold for all.
fn steps(arguments: &Arguments) -> Result<(Vec<Pair<'_>>, Vec<Step<'_>>), Failure> {
    let mut common = Step { entry_points: arguments.texts(Flag::Entry)?, groups: None, assignments: Vec::new() };
    let mut steps: Vec<Step> = Vec::new();
    for item in &arguments.items {
        match item.flag {
            Some(Flag::Dispatch) => {
                steps.push(Step { entry_points: vec![item.text()?], groups: common.groups, assignments: Vec::new() });
            }
            Some(Flag::Set) => steps.last_mut().unwrap_or(&mut common).assignments.push(pair("--set", item.text()?)?),
            Some(Flag::Groups) => {
                steps.last_mut().unwrap_or(&mut common).groups = arguments.meaning(item, parse_groups)?
            }
            _ => {}
        }
    }
    if !steps.is_empty() && !common.entry_points.is_empty() {
        return Err(Failure::Usage("each '--dispatch' names its entry point, so '--entry' has no use".into()));
    }
    let assignments = std::mem::take(&mut common.assignments);
    Ok((assignments, if steps.is_empty() { vec![common] } else { steps }))
}

fn pair<'a>(flag: &str, text: &'a str) -> Result<Pair<'a>, Failure> {
    text.split_once('=').ok_or_else(|| Failure::Usage(format!("'{flag} {text}' lacks a name and '='")))
}

fn parse_count(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&count| count > 0)
}

fn counts(text: &str) -> Option<Vec<u32>> {
    text.split('x').map(parse_count).collect()
}

pub fn parse_size(text: &str) -> Option<[u32; 2]> {
    counts(text).filter(|sides| sides.iter().all(|&side| side <= LONGEST_SIDE))?.try_into().ok()
}

fn parse_groups(text: &str) -> Option<[u32; 3]> {
    let given = counts(text).filter(|given| given.len() <= 3)?;
    Some(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(1)))
}

fn parse_pixel(text: &str) -> Option<[u32; 2]> {
    let (x, y) = text.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}
