//! The command line.

mod arguments;
mod build;
mod commands;
mod completions;
mod connection;
mod depfile;
mod help;
mod messages;
mod modules;
mod output;
mod reflection;
mod run;
mod settings;
#[cfg(unix)]
mod signals;
mod test;
mod watch;

use std::ffi::OsString;

use self::arguments::{Arguments, Request};
use self::commands::Command;
use self::output::{Reporter, print};
pub(crate) use self::reflection::json as reflection_json;
use crate::options::Options;
use crate::report::{Diagnostic, Severity};
use crate::worker;

/// Why a command did not succeed.
enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// The input is wrong, or the output cannot be written.
    Input(Vec<Diagnostic>),
}

impl Failure {
    fn input(message: impl Into<String>) -> Self {
        Self::Input(vec![Diagnostic::general(message)])
    }
}

/// Notes and warnings to show after success, or the failure.
type Outcome = Result<Vec<Diagnostic>, Failure>;

/// Runs `zspv` with these arguments, which do not include the program's name, and returns its exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = words.into_iter().collect();
    if let [first, api, selector @ ..] = &words[..]
        && first == worker::ARGUMENT
    {
        let served = worker::serve(&api.to_string_lossy(), selector.first().and_then(|selector| selector.to_str()));
        return u8::from(served.is_err());
    }
    // The driver reports a panic as a diagnostic. The usual report is for those who ask for a backtrace.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::env::var_os("RUST_BACKTRACE").is_some() || cfg!(debug_assertions) {
            usual(panic);
        }
    }));
    let mut reporter = Reporter::default();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| dispatch(words, &mut reporter)))
        .unwrap_or_else(|_| {
            let message = "internal error: this is a bug in zspv; RUST_BACKTRACE=1 shows where";
            Err(Failure::Input(vec![Diagnostic { severity: Severity::Bug, ..Diagnostic::general(message) }]))
        });
    let (diagnostics, status) = match outcome {
        Ok(notes) => (notes, 0),
        Err(Failure::Input(diagnostics)) if diagnostics.iter().any(|found| found.severity == Severity::Bug) => {
            (diagnostics, 3)
        }
        Err(Failure::Input(diagnostics)) => (diagnostics, 1),
        Err(Failure::Usage(message)) => (vec![Diagnostic::general(message)], 2),
    };
    reporter.report(&diagnostics);
    status
}

/// What a file and the flags of `zspv build` ask for. No project file is read unless they name one.
pub(crate) fn options(words: impl Iterator<Item = OsString>) -> Result<Options, String> {
    let words = ["--project", settings::NO_PROJECT].map(OsString::from).into_iter().chain(words);
    let Request::Run(arguments) = arguments::parse_after(&commands::IN_MEMORY, words)? else {
        return Err("only the command 'zspv build --help' lists the options".into());
    };
    settings::options(&arguments).map_err(|failure| match failure {
        Failure::Usage(message) => message,
        Failure::Input(errors) => errors.into_iter().map(|error| error.message).collect(),
    })
}

fn dispatch(words: impl IntoIterator<Item = OsString>, reporter: &mut Reporter) -> Outcome {
    let arguments: Arguments = match arguments::parse(words).map_err(Failure::Usage)? {
        Request::Help(command) => return print(help::text(command).as_bytes()).map(|()| Vec::new()),
        Request::Version => {
            return print(format!("zspv {}\n", env!("CARGO_PKG_VERSION")).as_bytes()).map(|()| Vec::new());
        }
        Request::Run(arguments) => arguments,
    };
    *reporter = Reporter::new(&arguments)?;
    match arguments.command {
        Command::Build => watch::repeat(&arguments, reporter, build::build),
        Command::Check => watch::repeat(&arguments, reporter, build::check),
        Command::Run => watch::repeat(&arguments, reporter, run::run),
        Command::Test => test::run(&arguments, reporter),
        Command::Report => messages::report(&arguments, reporter),
        Command::Disassemble => modules::disassemble(&arguments),
        Command::Link => modules::link(&arguments),
        Command::Reflect => modules::reflect(&arguments),
        Command::Lsp if crate::lsp::serve() => Ok(Vec::new()),
        Command::Lsp => Err(Failure::Input(Vec::new())),
        Command::Completions => completions::run(&arguments),
    }
}
