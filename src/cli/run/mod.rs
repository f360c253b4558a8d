//! `zspv run`: runs a source file or a module on a device, with no host code.

mod collect;
mod contents;
mod data_file;
mod images;
mod numbers;
mod packing;
mod picture;
mod pipeline;
mod plan;
mod program;
mod results;
mod runner;
mod shader_groups;
mod stages;
mod store;
mod structure;
mod table;
mod values;
mod variables;

use self::collect::Wishes;
use self::picture::LONGEST_SIDE;
use self::pipeline::Pipeline;
use self::plan::Plan;
use self::program::Program;
use self::results::Destination;
use self::runner::Runner;
use self::stages::Kind;
use self::store::Store;
use super::arguments::Arguments;
use super::commands::Flag;
use super::connection::Connection;
use super::output::Reporter;
use super::{Failure, Outcome, build};
use crate::device::Inputs;
use crate::options::Reporting;
use crate::source::SourceProvider;
use crate::spirv::ExecutionModel;
use crate::testing::Compiled;
use crate::worker::Purpose;

/// All that can be checked without a device.
struct Prepared {
    program: Program,
    /// One for each step.
    pipelines: Vec<Pipeline>,
    store: Store,
    size: [u32; 2],
    destinations: Vec<Destination>,
}

pub fn run(arguments: &Arguments, files: &dyn SourceProvider) -> Outcome {
    let (plan, reporter) = (Plan::new(arguments)?, Reporter::new(arguments)?);
    let mut connection = Connection::new(arguments, &reporter)?;
    let prepare = |is_interpreted| {
        let reporting = Reporting { is_interpreted, shows_inputs: plan.pixel.is_some(), ..Reporting::default() };
        Prepared::new(arguments, &plan, Program::load(arguments, reporting, files)?, files).map_err(Failure::input)
    };
    let was_interpreted = connection.is_interpreted();
    let mut prepared = prepare(was_interpreted)?;
    let purpose = if prepared.program.report.is_some() { Purpose::Checking } else { Purpose::Running };
    connection.open(
        prepared.program.api,
        purpose,
        prepared.pipelines.iter().all(|pipeline| pipeline.kind == Kind::Dispatch),
    )?;
    if connection.is_interpreted() != was_interpreted {
        prepared = prepare(true)?;
    }
    let notes = std::mem::take(&mut prepared.program.notes);
    let mut runner = Runner { plan: &plan, prepared, connection, reporter: &reporter, files, notes };
    match plan.pixel {
        Some(pixel) => runner.inspect(pixel, arguments.has(Flag::Output) || arguments.has(Flag::Save))?,
        None => runner.run_all()?,
    }
    Ok(runner.notes)
}

impl Prepared {
    fn new(arguments: &Arguments, plan: &Plan, program: Program, files: &dyn SourceProvider) -> Result<Self, String> {
        let mut store = Store::default();
        let pipelines = (0..plan.steps.len()).map(|step| Pipeline::new(&program, plan, step, &mut store, files));
        let pipelines = pipelines.collect::<Result<Vec<_>, _>>()?;
        let draws = pipelines.iter().any(Pipeline::draws);
        let size = store.initialise(&plan.assignments, plan.size, files)?;
        check_flags(arguments, &pipelines)?;
        match plan.pixel {
            _ if size[1].saturating_mul(plan.layers) > LONGEST_SIDE.max(size[1]) => {
                return Err(format!(
                    "{} layers of {} rows are more than a picture's {LONGEST_SIDE}",
                    plan.layers, size[1]
                ));
            }
            Some([x, y]) if x >= size[0] || y >= size[1] => {
                return Err(format!("the pixel ({x}, {y}) is outside the picture, which is {}x{}", size[0], size[1]));
            }
            _ => {}
        }
        let picture = draws.then(|| build::default_output(&program.files[0]).with_extension("png"));
        let destinations =
            results::destinations(&store, &plan.saves, arguments.path(Flag::Output), picture.as_deref())?;
        store.assign(&plan.steps[0].assignments, files)?;
        store.supply(&pipelines[0].variables, &mut Inputs::default())?;
        Ok(Self { program, pipelines, store, size, destinations })
    }
}

/// Refuses a flag that these stages have no use for.
fn check_flags(arguments: &Arguments, pipelines: &[Pipeline]) -> Result<(), String> {
    let has = |model| pipelines.iter().any(|pipeline| pipeline.stage(model).is_some());
    let draws = has(ExecutionModel::Fragment);
    let rules = [
        (Flag::Dispatch, !draws, "'--dispatch' takes a compute shader, a kernel or a ray generation shader"),
        (Flag::Pixel, draws, "'--pixel' needs a fragment shader"),
        (Flag::Layers, draws, "'--layers' needs a fragment shader"),
        (Flag::Viewports, draws, "'--viewports' needs a fragment shader"),
        (
            Flag::PatchSize,
            has(ExecutionModel::TessellationControl),
            "'--patch-size' needs the stages of a tessellation",
        ),
        (Flag::HitGroup, has(ExecutionModel::RayGenerationKHR), "'--hit-group' needs a ray generation shader"),
    ];
    match rules.into_iter().find(|&(flag, has_use, _)| arguments.has(flag) && !has_use) {
        Some((.., message)) => Err(message.into()),
        None => Ok(()),
    }
}

/// Zeros for all that a test uses, and last its reports.
pub fn inputs_of_test(test: &Compiled) -> Result<Inputs, String> {
    let (mut reflection, mut store, mut inputs) = (test.module.reflect(), Store::default(), Inputs::default());
    pipeline::hide_report(&mut reflection, test.report_binding);
    let wishes = Wishes { targets: &[], groups: &Default::default() };
    let used = store.add(collect::variables(&reflection, test.declared.kernel(&reflection).as_ref(), &wishes)?);
    store.variables.as_mut_slice().iter_mut().for_each(variables::Variable::fill_with_zeros);
    store.supply(&used, &mut inputs)?;
    pipeline::add_report(&mut inputs, test.report_binding, test.report_bytes);
    Ok(inputs)
}
