//! Puts the stages of a ray pipeline into groups, whose order gives each its index.

use crate::device::PrimitiveKind;
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::Stage;

#[derive(Default)]
pub struct ShaderGroups {
    /// Each holds positions among the entry points.
    pub all: Vec<Vec<usize>>,
    pub hits: HitGroups,
}

/// What an acceleration structure must know of the hit groups. There are none without a ray pipeline.
#[derive(Clone, Default)]
pub struct HitGroups {
    /// What each is for.
    pub kinds: Vec<PrimitiveKind>,
    pub has_any_hit: bool,
}

impl ShaderGroups {
    /// `named` has the entry points of each hit group between commas. If it is empty, the module's order decides.
    pub fn new(stages: &[Stage], named: &[&str]) -> Result<Self, String> {
        let (hit_shaders, others): (Vec<_>, Vec<_>) =
            (0..stages.len()).partition(|&shader| is_for_hits(&stages[shader]));
        let hits = if named.is_empty() {
            consecutive(stages, &hit_shaders)
        } else {
            named.iter().map(|names| by_names(stages, &hit_shaders, names)).collect::<Result<_, _>>()?
        };
        let has = |group: &[usize], model| group.iter().any(|&shader| stages[shader].model == Some(model));
        let kind = |group: &Vec<usize>| {
            if has(group, ExecutionModel::IntersectionKHR) { PrimitiveKind::Boxes } else { PrimitiveKind::Triangles }
        };
        let summary = HitGroups {
            kinds: hits.iter().map(kind).collect(),
            has_any_hit: hits.iter().any(|group| has(group, ExecutionModel::AnyHitKHR)),
        };
        Ok(Self { all: others.into_iter().map(|shader| vec![shader]).chain(hits).collect(), hits: summary })
    }
}

fn is_for_hits(stage: &Stage) -> bool {
    use ExecutionModel::{AnyHitKHR, ClosestHitKHR, IntersectionKHR};
    matches!(stage.model, Some(IntersectionKHR | AnyHitKHR | ClosestHitKHR))
}

fn has_stage_of(stages: &[Stage], group: &[usize], shader: usize) -> bool {
    group.iter().any(|&member| stages[member].model == stages[shader].model)
}

/// Each shader joins the group before it, unless that has one of its stage.
fn consecutive(stages: &[Stage], hit_shaders: &[usize]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &shader in hit_shaders {
        match groups.last_mut() {
            Some(group) if !has_stage_of(stages, group, shader) => group.push(shader),
            _ => groups.push(vec![shader]),
        }
    }
    groups
}

fn by_names(stages: &[Stage], hit_shaders: &[usize], names: &str) -> Result<Vec<usize>, String> {
    let mut group = Vec::new();
    for name in names.split_terminator(',') {
        let named: Vec<usize> = hit_shaders.iter().copied().filter(|&shader| stages[shader].name == name).collect();
        if named.is_empty() {
            return Err(format!(
                "in '--hit-group {names}', '{name}' is no closest-hit, any-hit or intersection shader"
            ));
        }
        for shader in named {
            if has_stage_of(stages, &group, shader) {
                return Err(format!("'--hit-group {names}' has two shaders of one stage"));
            }
            group.push(shader);
        }
    }
    Ok(group)
}
