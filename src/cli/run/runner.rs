//! Takes the steps of a run, and shows what each has to say.

use std::time::Duration;

use super::plan::Plan;
use super::stages::Kind;
use super::{Prepared, pipeline, results};
use crate::checks::{REPORT_BYTES, Report};
use crate::cli::connection::Connection;
use crate::cli::output::{self, Reporter};
use crate::cli::{Failure, messages};
use crate::device::{DeviceError, Inputs};
use crate::report::{Diagnostic, Severity, escape_controls};
use crate::source::SourceProvider;
use crate::worker::{Breakdown, Done, Job, Work};

pub struct Runner<'a> {
    pub plan: &'a Plan<'a>,
    pub prepared: Prepared,
    pub connection: Connection<'a>,
    pub reporter: &'a Reporter,
    pub files: &'a dyn SourceProvider,
    pub notes: Vec<Diagnostic>,
}

impl Runner<'_> {
    /// Stops at the first step that fails, and then writes nothing.
    pub fn run_all(&mut self) -> Result<(), Failure> {
        let mut total = Duration::ZERO;
        for (index, step) in self.plan.steps.iter().enumerate() {
            if index > 0 {
                self.prepared.store.assign(&step.assignments, self.files).map_err(Failure::input)?;
            }
            let (mut done, report) = self.perform(index, None)?;
            messages::show_prints(
                &report,
                &self.label(index).map(|label| format!("{label}, ")).unwrap_or_default(),
                self.reporter,
            );
            self.judge(index, &done, &report)?;
            total += self.show_times(index, &mut done);
        }
        if self.plan.repeats > 0 && self.plan.steps.len() > 1 {
            self.reporter.say(&format!("all {} dispatches: {}", self.plan.steps.len(), milliseconds(total)));
        }
        self.deliver()
    }

    /// Draws one pixel alone, and after that the whole picture if it is wanted too.
    pub fn inspect(&mut self, pixel @ [x, y]: [u32; 2], wants_picture: bool) -> Result<(), Failure> {
        let (done, mut report) = self.perform(0, Some(pixel))?;
        report.prints.retain(|(invocation, _)| invocation.is_fragment());
        let inputs = report.inputs.iter().flat_map(|inputs| inputs.lines());
        output::print(inputs.map(|line| format!("in  {}\n", escape_controls(line))).collect::<String>().as_bytes())?;
        messages::show_prints(&report, "", self.reporter);
        self.judge(0, &done, &report)?;
        let outputs = results::outputs_at(&self.prepared.store, pixel);
        output::print(outputs.lines().map(|line| format!("out {line}\n")).collect::<String>().as_bytes())?;
        if outputs.is_empty() {
            let cause = if report.inputs.is_empty() { "nothing is drawn there" } else { "its fragment is discarded" };
            self.notes.push(Diagnostic::note(format!("the pixel ({x}, {y}) has no outputs: {cause}")));
        }
        if !wants_picture {
            return Ok(());
        }
        let (done, report) = self.perform(0, None)?;
        self.judge(0, &done, &report)?;
        self.deliver()
    }

    fn deliver(&self) -> Result<(), Failure> {
        results::deliver(&self.prepared.store, &self.prepared.destinations, &self.prepared.program.files)
    }

    /// How messages name a step, if there are several.
    fn label(&self, index: usize) -> Option<String> {
        (self.plan.steps.len() > 1)
            .then(|| format!("dispatch {} '{}'", index + 1, escape_controls(self.prepared.pipelines[index].name())))
    }

    /// Runs a step, and takes its results. Drawing one pixel changes only the targets.
    fn perform(&mut self, index: usize, pixel: Option<[u32; 2]>) -> Result<(Done, Report), Failure> {
        let Prepared { program, pipelines, store, size, destinations } = &mut self.prepared;
        let (pipeline, groups) = (&pipelines[index], self.plan.steps[index].groups);
        let mut inputs = Inputs { timeout: self.plan.timeout, ..Inputs::default() };
        let positions = store.supply(&pipeline.variables, &mut inputs).map_err(Failure::input)?;
        if let Some(table) = &program.report {
            pipeline::add_report(&mut inputs, table.binding, REPORT_BYTES);
        }
        let work = match pipeline.kind {
            Kind::Dispatch => Work::Dispatch(groups.unwrap_or_else(|| pipeline.default_groups(store))),
            Kind::Trace => Work::Trace(pipeline.rays(store, groups.or(self.plan.size.map(|[x, y]| [x, y, 1])))),
            Kind::Cover | Kind::Draw => {
                let mut scene = pipeline.scene(store, self.plan, *size, groups);
                // One pixel shows what the shader wrote, and not a blend of that.
                (scene.pixel, scene.blends) = (pixel, scene.blends && pixel.is_none());
                results::add_targets(&mut scene, store, destinations);
                Work::Draw(scene)
            }
        };
        let job = Job { shaders: pipeline.shaders.clone(), work, inputs, repeats: self.plan.repeats };
        let mut done = self.connection.run(&job)?.map_err(|breakdown| self.broke_down(index, &breakdown))?;
        let Prepared { program, store, .. } = &mut self.prepared;
        if pixel.is_none() {
            store.receive(&positions, &done.inputs);
        }
        if let Work::Draw(scene) = std::mem::replace(&mut done.work, Work::Dispatch([0; 3])) {
            results::receive_targets(store, scene);
        }
        let read = |table| Report::read(done.inputs.bytes(done.inputs.resources.len() - 1), table);
        let report = program.report.as_ref().map(read).transpose();
        let report =
            report.map_err(|cause| Failure::input(format!("the program has written over its report: {cause}")))?;
        Ok((done, report.unwrap_or_default()))
    }

    fn broke_down(&self, index: usize, breakdown: &Breakdown) -> Failure {
        let advice = match breakdown {
            Breakdown::Crashed(_) => {
                "an access out of range can do that; '-O safe' or '--device interpreter' finds one"
            }
            _ => "'--timeout SECONDS' allows longer",
        };
        let error = Diagnostic { notes: vec![Diagnostic::note(advice)], ..Diagnostic::general(breakdown.to_string()) };
        self.failure(index, vec![error])
    }

    fn failure(&self, index: usize, mut errors: Vec<Diagnostic>) -> Failure {
        for error in &mut errors {
            error.notes.extend(self.label(index).map(|label| Diagnostic::note(format!("this is {label}"))));
        }
        Failure::Input([self.notes.clone(), errors].concat())
    }

    /// Where checks are not asked for, a panic only ends its invocation, and is a note.
    fn judge(&mut self, index: usize, done: &Done, report: &Report) -> Result<(), Failure> {
        let program = &self.prepared.program;
        let severity = if program.makes_checks { Severity::Error } else { Severity::Note };
        let failures =
            program.report.iter().flat_map(|table| messages::of_failures(report, table, severity, self.files));
        let (mut errors, notes): (Vec<_>, Vec<_>) = failures.partition(|_| program.makes_checks);
        for note in notes.into_iter().chain(done.warnings.iter().map(Diagnostic::note)) {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        match &done.outcome {
            Ok(()) => {}
            Err(DeviceError::Findings(findings)) => {
                errors.extend(messages::of_findings(findings, !errors.is_empty(), self.files));
            }
            Err(error) => errors.push(Diagnostic::general(error.to_string())),
        }
        if errors.is_empty() { Ok(()) } else { Err(self.failure(index, errors)) }
    }

    /// Returns the median.
    fn show_times(&self, index: usize, Done { times, instructions, .. }: &mut Done) -> Duration {
        times.sort_unstable();
        let (Some(&least), Some(&most)) = (times.first(), times.last()) else { return Duration::ZERO };
        let name = self.label(index).unwrap_or_else(|| escape_controls(self.prepared.pipelines[index].name()));
        let [median, least, most] = [times[times.len() / 2], least, most].map(milliseconds);
        let work = instructions.map(|count| format!(", for {count} instructions")).unwrap_or_default();
        self.reporter
            .say(&format!("{name}: {median} at the median of {} runs, from {least} to {most}{work}", times.len()));
        times[times.len() / 2]
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1000.0)
}
