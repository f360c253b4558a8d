//! `zspv run`: compiles a file, and runs it on a device with no host code.

mod data_file;
mod picture;
mod pipeline;
mod values;
mod variables;
mod views;

use std::path::{Path, PathBuf};

use self::pipeline::{Amount, Pipeline};
use self::variables::{Contents, Variable};
use super::arguments::Arguments;
use super::commands::Flag;
use super::{Failure, Outcome, build, output, settings};
use crate::device::{Api, Device, DeviceError, Image, Inputs};
use crate::driver;
use crate::report::escape_controls;
use crate::source::SourceProvider;

const DEFAULT_SIZE: [u32; 2] = [640, 360];

pub fn run(arguments: &Arguments, files: &dyn SourceProvider) -> Outcome {
    let options = settings::options(arguments)?;
    let api = settings::api(&options)?;
    let (assignments, saves) = (pairs(arguments, Flag::Set, "--set")?, pairs(arguments, Flag::Save, "--save")?);
    let size = arguments.choice(Flag::Size, parse_size)?;
    let groups = arguments.choice(Flag::Groups, parse_groups)?;
    let vertices = arguments.choice(Flag::Vertices, |count| count.parse().ok().filter(|&count| count > 0))?;
    let entry_points = arguments.texts(Flag::Entry)?;

    let compilation = build::succeeded(driver::compile(&options, files))?;
    let module = compilation.module.expect("a module, as there are no errors");
    let module = pipeline::select(module, &entry_points).map_err(Failure::input)?;
    let mut reflection = module.reflect();
    variables::follow_declarations(&mut reflection, &compilation.buffers);
    let pipeline = Pipeline::new(&module, &reflection).map_err(Failure::input)?;
    let mut variables = variables::collect(&reflection).map_err(Failure::input)?;
    let size = assign(&mut variables, &assignments, size, files).map_err(Failure::input)?;
    let destinations = destinations(arguments, &variables, &saves, pipeline.draws()).map_err(Failure::input)?;

    let drawn = execute(arguments, api, &pipeline, &Amount { size, groups, vertices }, &mut variables)?;
    if let Some(image) = drawn {
        let default = build::default_output(&options.root.path).with_extension("png");
        let file = picture::encode(&image).map_err(Failure::input)?;
        output::write(arguments.path(Flag::Output).unwrap_or(&default), &file, &compilation.files)?;
    }
    for (index, path) in destinations {
        print_or_save(&variables[index], path.as_deref(), &compilation.files)?;
    }
    Ok(compilation.diagnostics)
}

/// Applies `--set`, and returns the size of the picture, which by default is that of the first image given.
fn assign(
    variables: &mut [Variable],
    assignments: &[(&str, &str)],
    size: Option<[u32; 2]>,
    files: &dyn SourceProvider,
) -> Result<[u32; 2], String> {
    let mut resolved = Vec::new();
    for &(target, text) in assignments {
        let (index, fields) = find_with_fields(variables, target)?;
        resolved.push((index, fields, target, text));
    }
    let apply = |variables: &mut [Variable], to_images: bool| {
        resolved.iter().try_for_each(|(index, fields, target, text)| match &mut variables[*index] {
            variable if matches!(variable.contents, Contents::Image(..)) != to_images => Ok(()),
            variable => {
                variable.set(fields, text, files).map_err(|problem| format!("cannot set '{target}': {problem}"))?;
                views::share(variables, *index);
                Ok(())
            }
        })
    };
    apply(variables, true)?;
    let given = variables.iter().find_map(|variable| match &variable.contents {
        Contents::Image(_, Some(image)) => Some([image.width, image.height]),
        _ => None,
    });
    let size = size.or(given).unwrap_or(DEFAULT_SIZE);
    for index in 0..variables.len() {
        if variables[index].set_size(size) {
            views::share(variables, index);
        }
    }
    apply(variables, false).map(|()| size)
}

/// The variable that `NAME` or `NAME.FIELD` starts with, and the fields.
fn find_with_fields<'t>(variables: &[Variable], target: &'t str) -> Result<(usize, Vec<&'t str>), String> {
    find(variables, target).map(|index| (index, Vec::new())).or_else(|unknown| {
        let (name, fields) = target.split_once('.').ok_or(unknown)?;
        Ok((find(variables, name)?, fields.split('.').collect()))
    })
}

fn find(variables: &[Variable], name: &str) -> Result<usize, String> {
    variables.iter().position(|variable| variable.name == name).ok_or_else(|| {
        let names: Vec<String> = variables.iter().map(|variable| format!("'{}'", variable.name)).collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        format!("the module has no variable '{name}'; it has {known}")
    })
}

/// Each variable to show afterwards, with its file if it is not printed.
fn destinations(
    arguments: &Arguments,
    variables: &[Variable],
    saves: &[(&str, &str)],
    draws: bool,
) -> Result<Vec<(usize, Option<PathBuf>)>, String> {
    let saved = saves.iter().map(|&(name, path)| Ok((find(variables, name)?, Some(path.into()))));
    let mut destinations: Vec<(usize, Option<PathBuf>)> = saved.collect::<Result<_, String>>()?;
    let output = if draws { None } else { arguments.path(Flag::Output) };
    let is_shown =
        |index: usize| if output.is_some() { variables[index].is_result } else { views::may_change(variables, index) };
    let is_unsaved = |&index: &usize| is_shown(index) && destinations.iter().all(|saved| saved.0 != index);
    let unsaved: Vec<usize> = (0..variables.len()).filter(is_unsaved).collect();
    match (output, &unsaved[..]) {
        (Some(path), &[only]) => destinations.push((only, Some(path.to_owned()))),
        (Some(_), _) => {
            return Err(format!("'-o' takes one result, and there are {}; use '--save NAME=PATH'", unsaved.len()));
        }
        (None, _) => destinations.extend(unsaved.into_iter().map(|index| (index, None))),
    }
    Ok(destinations)
}

/// Runs the pipeline, updates the variables, and returns what it drew.
fn execute(
    arguments: &Arguments,
    api: Api,
    pipeline: &Pipeline,
    amount: &Amount,
    variables: &mut [Variable],
) -> Result<Option<Image>, Failure> {
    let mut inputs = Inputs { timeout: settings::timeout(arguments)?, ..Inputs::default() };
    let positions = views::supply(variables, &mut inputs).map_err(Failure::input)?;
    let failure = |error: DeviceError| Failure::input(error.to_string());
    let mut device = Device::open(api, arguments.text(Flag::Device)?).map_err(failure)?;
    let drawn = if pipeline.draws() {
        pipeline.draw(&mut device, amount, variables, &mut inputs).map(Some)
    } else {
        pipeline.dispatch(&mut device, amount, variables, &mut inputs).map(|()| None)
    };
    for (variable, position) in variables.iter_mut().zip(positions) {
        if let Some(position) = position {
            variable.receive(inputs.bytes(position));
        }
    }
    drawn.map_err(failure)
}

fn print_or_save(variable: &Variable, path: Option<&Path>, sources: &[PathBuf]) -> Result<(), Failure> {
    let name = escape_controls(&variable.name);
    let Some(path) = path else {
        let shown = match &variable.contents {
            Contents::Data(layout, bytes) => layout.read(bytes).to_string(),
            _ => format!("an image, which '--save {name}=FILE.png' keeps"),
        };
        return output::print(format!("{name} = {shown}\n").as_bytes());
    };
    let file = variable.to_file(path).map_err(|problem| Failure::input(format!("cannot save '{name}': {problem}")))?;
    output::write(path, &file, sources)
}

fn pairs<'a>(arguments: &'a Arguments, flag: Flag, spelling: &str) -> Result<Vec<(&'a str, &'a str)>, Failure> {
    let split = |text: &'a str| {
        text.split_once('=').ok_or_else(|| Failure::Usage(format!("'{spelling} {text}' lacks a name and '='")))
    };
    arguments.texts(flag)?.into_iter().map(split).collect()
}

fn counts(text: &str) -> Option<Vec<u32>> {
    text.split('x').map(|count| count.parse().ok().filter(|&count| count > 0)).collect()
}

fn parse_size(text: &str) -> Option<[u32; 2]> {
    counts(text).filter(|sides| sides.iter().all(|&side| side <= picture::LONGEST_SIDE))?.try_into().ok()
}

fn parse_groups(text: &str) -> Option<[u32; 3]> {
    let given = counts(text).filter(|given| given.len() <= 3)?;
    Some(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(1)))
}
