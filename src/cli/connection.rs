//! The way to the device that the flags choose, or to the interpreter if there is no driver.

use super::Failure;
use super::arguments::Arguments;
use super::commands::Flag;
use super::output::Reporter;
use crate::device::{Api, Device, DeviceError};
use crate::worker::{Breakdown, Done, Job, Purpose, Worker};

pub struct Connection<'a> {
    selector: Option<&'a str>,
    reporter: &'a Reporter,
    /// Known once it is opened.
    settings: Option<(Api, Purpose)>,
    worker: Option<Worker>,
    pub device_name: String,
}

impl<'a> Connection<'a> {
    pub fn new(arguments: &'a Arguments, reporter: &'a Reporter) -> Result<Self, Failure> {
        let selector = arguments.text(Flag::Device)?;
        Ok(Self { selector, reporter, settings: None, worker: None, device_name: String::new() })
    }

    pub fn is_interpreted(&self) -> bool {
        self.selector == Some(Device::INTERPRETER)
    }

    /// Does nothing if it is open.
    pub fn open(&mut self, api: Api, purpose: Purpose, can_be_interpreted: bool) -> Result<(), Failure> {
        if self.worker.is_some() {
            return Ok(());
        }
        let worker = match Worker::start(api, self.selector, purpose) {
            Err(DeviceError::Unavailable(cause)) if self.selector.is_none() && can_be_interpreted => {
                self.reporter.say(&format!("note: this runs in zspv's interpreter, since {cause}"));
                self.selector = Some(Device::INTERPRETER);
                Worker::start(api, self.selector, purpose)
            }
            started => started,
        };
        let worker = worker.map_err(|error| Failure::input(error.to_string()))?;
        (self.settings, self.device_name) = (Some((api, purpose)), worker.device_name.clone());
        self.worker = Some(worker);
        Ok(())
    }

    /// After a breakdown or a failure of the driver, the next job gets a new process.
    pub fn run(&mut self, job: &Job) -> Result<Result<Done, Breakdown>, Failure> {
        let (api, purpose) = self.settings.expect("it has been opened");
        self.open(api, purpose, false)?;
        let mut worker = self.worker.take().expect("it is open");
        let outcome = worker.run(job);
        if outcome.as_ref().is_ok_and(|done| !matches!(done.outcome, Err(DeviceError::Driver(_)))) {
            self.worker = Some(worker);
        }
        Ok(outcome)
    }
}
