//! `--watch`: repeats a command whenever a file that it read changes.
//!
//! A program reads a handful of files, so polling them is cheap, and sees a file that an editor replaces or that
//! does not exist yet on every system alike.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use super::arguments::Arguments;
use super::commands::Flag;
use super::output::Reporter;
use super::{Failure, Outcome, settings};
use crate::source::{FileSystem, SourceProvider};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs a command once, or with `--watch` until the process is stopped.
pub fn repeat(
    arguments: &Arguments,
    reporter: &Reporter,
    command: fn(&Arguments, &dyn SourceProvider) -> Outcome,
) -> Outcome {
    if !arguments.has(Flag::Watch) {
        return command(arguments, &FileSystem);
    }
    loop {
        let files = WatchedFiles::default();
        settings::project_candidates(arguments).iter().for_each(|path| files.watch(path));
        let (diagnostics, status) = match command(arguments, &files) {
            Ok(notes) => (notes, "Done"),
            Err(Failure::Input(errors)) if !files.0.borrow().is_empty() => {
                (errors, "Failed, so the output is as it was")
            }
            // No change to a file could mend this.
            Err(failure) => return Err(failure),
        };
        reporter.report(&diagnostics);
        reporter.say(&format!("{status}. Waiting for changes."));
        while !files.have_changed() {
            thread::sleep(POLL_INTERVAL);
        }
        // An editor may empty a file before it writes it.
        thread::sleep(POLL_INTERVAL);
    }
}

/// Stamps each file before it is read, so that a change during the command is not missed.
#[derive(Default)]
struct WatchedFiles(RefCell<BTreeMap<PathBuf, Stamp>>);

/// When a file was changed, and its length; `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

impl WatchedFiles {
    fn watch(&self, path: &Path) {
        self.0.borrow_mut().entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    fn have_changed(&self) -> bool {
        self.0.borrow().iter().any(|(path, &earlier)| stamp(path) != earlier)
    }
}

impl SourceProvider for WatchedFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.watch(path);
        FileSystem.read(path)
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        self.watch(path);
        FileSystem.identity(path)
    }
}
