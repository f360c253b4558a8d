//! Which entry points belong to one pipeline. Only the host knows, so this goes by their stages, names and files.

use super::Stage;
use crate::spirv::ExecutionModel::{self, *};

/// The words of a name that say which stage it is, and not which pipeline.
const STAGE_WORDS: &str = "main shader spv zig vert vertex vs frag fragment fs ps pixel geom geometry gs tesc tese tess \
    tessellation control evaluation eval tcs tes hull domain task ts ms";

pub fn stage_name(model: ExecutionModel) -> &'static str {
    match model {
        Vertex => "vertex",
        TessellationControl => "tessellation control",
        TessellationEvaluation => "tessellation evaluation",
        Geometry => "geometry",
        Fragment => "fragment",
        TaskEXT | TaskNV => "task",
        MeshEXT | MeshNV => "mesh",
        RayGenerationKHR => "ray generation",
        IntersectionKHR => "intersection",
        AnyHitKHR => "any-hit",
        ClosestHitKHR => "closest-hit",
        MissKHR => "miss",
        CallableKHR => "callable",
        GLCompute | Kernel => "compute",
    }
}

/// The stages that can come right before one.
fn predecessors(model: ExecutionModel) -> &'static [ExecutionModel] {
    match model {
        TessellationControl => &[Vertex],
        TessellationEvaluation => &[TessellationControl],
        Geometry => &[TessellationEvaluation, Vertex],
        Fragment => &[Geometry, TessellationEvaluation, Vertex, MeshEXT, MeshNV],
        MeshEXT | MeshNV => &[TaskEXT, TaskNV],
        _ => &[],
    }
}

/// The positions of the entry points that may be meant to come right before `consumer`.
pub fn producers(consumer: &Stage, stages: &[Stage]) -> Vec<usize> {
    let possible = predecessors(consumer.usage.model);
    let family = family(consumer, stages);
    let model = |index: usize| stages[index].usage.model;
    let has = |wanted| family.iter().any(|&index| model(index) == wanted);
    // With one entry point for each stage, none is left out.
    let is_chain = family.iter().all(|&one| family.iter().all(|&other| one == other || model(one) != model(other)));
    let is_skipped = |earlier| match earlier {
        Vertex if has(TessellationControl) || has(TessellationEvaluation) => {
            consumer.usage.model != TessellationControl
        }
        Vertex | TessellationEvaluation => has(Geometry) && consumer.usage.model == Fragment,
        _ => false,
    };
    let is_producer = |&index: &usize| possible.contains(&model(index)) && !(is_chain && is_skipped(model(index)));
    family.iter().copied().filter(is_producer).collect()
}

/// The stages among which to look: those that are named alike, or else those of one file, or else all.
fn family(consumer: &Stage, stages: &[Stage]) -> Vec<usize> {
    let own = stem(consumer);
    let is_named_alike = |other: &Stage| stem(other) == own;
    let tests: [&dyn Fn(&Stage) -> bool; 2] = [&is_named_alike, &|other| other.shares_a_unit_with(consumer)];
    let all = || 0..stages.len();
    let model = |index: usize| stages[index].usage.model;
    // A stage that has no consumer of its own kind elsewhere can only be meant for this one.
    let is_sole = stages.iter().filter(|other| other.usage.model == consumer.usage.model).count() == 1;
    let is_unique = |index| stages.iter().filter(|other| other.usage.model == model(index)).count() == 1;
    for test in tests {
        let family: Vec<_> = all().filter(|&index| test(&stages[index]) || (is_sole && is_unique(index))).collect();
        if family.iter().any(|&index| predecessors(consumer.usage.model).contains(&model(index))) {
            return family;
        }
    }
    all().collect()
}

/// The words that name the pipeline: `sky` for `skyVertex`, and for `main` of `sky.frag.spv`.
fn stem(stage: &Stage) -> Vec<String> {
    let file = stage.unit.path.file_name().unwrap_or_default().to_string_lossy();
    let mut words = vec![String::new()];
    let mut previous = '.';
    for letter in file.chars().chain(['.']).chain(stage.usage.name.chars()) {
        if !letter.is_alphanumeric() || (letter.is_uppercase() && previous.is_lowercase()) {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .filter(|_| letter.is_alphanumeric())
            .for_each(|word| word.extend(letter.to_lowercase()));
        previous = letter;
    }
    let own = stage_name(stage.usage.model);
    words.retain(|word| !word.is_empty() && word != own && !STAGE_WORDS.split_whitespace().any(|known| known == word));
    words
}

/// The pairs of stages that are surely in one pipeline, the earlier first. `producers` has the stage before each.
pub fn companions(stages: &[Stage], producers: &[Option<usize>]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for later in 0..stages.len() {
        let earlier = std::iter::successors(producers[later], |&index| producers[index]);
        pairs.extend(earlier.map(|earlier| (earlier, later)));
    }
    let having = |models: &'static [ExecutionModel]| {
        (0..stages.len()).filter(move |&index| models.contains(&stages[index].usage.model))
    };
    if having(&[RayGenerationKHR]).count() <= 1 {
        let rays = || having(&[RayGenerationKHR, IntersectionKHR, AnyHitKHR, ClosestHitKHR, MissKHR, CallableKHR]);
        pairs.extend(
            rays()
                .flat_map(|later| rays().filter(move |&earlier| earlier < later).map(move |earlier| (earlier, later))),
        );
    }
    pairs
}
