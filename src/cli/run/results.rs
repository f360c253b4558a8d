//! Where the results of a run go, and the images that a draw makes for that.

use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::data_file::Format;
use super::store::{Store, VariableId};
use super::variables::{Role, Variable};
use crate::cli::{Failure, output};
use crate::device::{Channel, Image, Scene, TexelFormat};
use crate::report::escape_controls;

/// What every channel holds before one pixel is drawn. As a float it is a NaN that no arithmetic gives.
const UNWRITTEN: [u8; 4] = 0x7fc5_a3e1_u32.to_le_bytes();

/// A variable to show afterwards, with its file unless it is printed.
pub struct Destination {
    id: VariableId,
    file: Option<(PathBuf, Format)>,
}

/// `output` is what `-o` says, and `picture` where a picture goes by default; `None` if nothing is drawn.
pub fn destinations(
    store: &Store,
    saves: &[(&str, &str)],
    output: Option<&Path>,
    picture: Option<&Path>,
) -> Result<Vec<Destination>, String> {
    let mut destinations = Vec::new();
    for &(name, path) in saves {
        destinations.push(saved(store, store.find(name, true)?, path.into())?);
    }
    let is_saved = |id| destinations.iter().any(|saved| saved.id == id);
    let is_only_output = output.is_some() && picture.is_none();
    let is_shown = |id: VariableId| if is_only_output { store.variables[id].is_result } else { store.may_change(id) };
    let unsaved: Vec<_> = store.variables.ids().filter(|&id| is_shown(id) && !is_saved(id)).collect();
    let mut more = Vec::new();
    for (id, variable) in store.variables.iter() {
        match (variable.role, output, picture) {
            (Role::Colour(0), Some(path), _) => more.push(picture_at(store, id, path.into())?),
            (Role::Colour(_), _, Some(default)) if !is_saved(id) => {
                more.extend(
                    beside(output.unwrap_or(default), variable).map(|path| saved(store, id, path)).transpose()?,
                );
            }
            _ => {}
        }
    }
    match (output, &unsaved[..]) {
        (Some(path), &[only]) if is_only_output => more.push(saved(store, only, path.into())?),
        _ if is_only_output => {
            return Err(format!("'-o' takes one result, and there are {}; use '--save NAME=PATH'", unsaved.len()));
        }
        _ => more.extend(unsaved.into_iter().map(|id| Destination { id, file: None })),
    }
    destinations.append(&mut more);
    Ok(destinations)
}

fn saved(store: &Store, id: VariableId, path: PathBuf) -> Result<Destination, String> {
    let variable = &store.variables[id];
    let format = Format::of(&path).and_then(|format| match (format, &variable.contents) {
        (Format::Png, Contents::Data(_)) => Err("it is not an image".into()),
        _ => Ok(format),
    });
    let format = format.map_err(|problem| format!("cannot save '{}': {problem}", variable.name))?;
    Ok(Destination { id, file: Some((path, format)) })
}

/// A picture is a PNG file unless its name says otherwise.
fn picture_at(store: &Store, id: VariableId, path: PathBuf) -> Result<Destination, String> {
    let file = saved(store, id, path)?
        .file
        .map(|(path, format)| (path, if format == Format::Raw { Format::Png } else { format }));
    Ok(Destination { id, file })
}

fn is_float(variable: &Variable) -> bool {
    matches!(&variable.contents, Contents::Image(texture) if texture.channel == Some(Channel::Float))
}

/// The default file of a render target: `sky.png` at location 0, and `sky.normal.png` after it. Integers go to `.npy`.
/// There is none beside what is not a file.
fn beside(picture: &Path, target: &Variable) -> Option<PathBuf> {
    let is_exact = !is_float(target) || Format::of(picture) == Ok(Format::Npy);
    let extension = if is_exact { "npy" } else { "png" };
    let name = target.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
    picture.extension()?;
    Some(picture.with_extension(if target.role == Role::Colour(0) {
        extension.into()
    } else {
        format!("{name}.{extension}")
    }))
}

/// Gives a scene opaque black targets. One that goes only to PNG files has 8 bits a channel, and any other 32.
pub fn add_targets(scene: &mut Scene, store: &Store, destinations: &[Destination]) {
    let [width, height] = [scene.size[0], scene.size[1] * scene.layers];
    for (id, variable) in store.variables.iter() {
        let (Contents::Image(texture), true) = (&variable.contents, variable.is_target()) else { continue };
        let mut files =
            destinations.iter().filter(|destination| destination.id == id).flat_map(|destination| &destination.file);
        let Role::Colour(location) = variable.role else {
            scene.depth = files.next().map(|_| Image::blank(width, height, TexelFormat::Depth32Float));
            continue;
        };
        let wide = TexelFormat::wide(texture.channel.unwrap_or(Channel::Float), 4);
        let (format, texel) = match is_float(variable) {
            _ if scene.pixel.is_some() => (wide, UNWRITTEN.repeat(4)),
            true if files.all(|(_, format)| *format == Format::Png) => {
                (TexelFormat::Rgba8Unorm, vec![0, 0, 0, u8::MAX])
            }
            true => (wide, [0.0, 0.0, 0.0, 1.0].map(f32::to_le_bytes).concat()),
            false => (wide, vec![0; wide.size()]),
        };
        scene.colours.resize(scene.colours.len().max(location as usize + 1), None);
        scene.colours[location as usize] =
            Some(Image { width, height, format, bytes: texel.repeat(width as usize * height as usize) });
    }
}

/// Takes what has been drawn.
pub fn receive_targets(store: &mut Store, mut scene: Scene) {
    for variable in store.variables.as_mut_slice() {
        match (&mut variable.contents, variable.role) {
            (Contents::Image(texture), Role::Colour(location)) => {
                texture.image = scene.colours[location as usize].take()
            }
            (Contents::Image(texture), Role::Depth) => texture.image = scene.depth.take(),
            _ => {}
        }
    }
}

/// A line `name = value` for each target that one pixel has written.
pub fn outputs_at(store: &Store, [x, y]: [u32; 2]) -> String {
    let line = |variable: &Variable| {
        let Contents::Image(texture) = &variable.contents else { return None };
        let image = texture.image.as_ref().filter(|_| variable.is_target() && texture.channels > 0)?;
        let texel = Some(image.texel(x, y)).filter(|texel| *texel != UNWRITTEN.repeat(4))?;
        Some(format!("{} = {}\n", escape_controls(&variable.name), texture.layout(image).item().item().read(texel)))
    };
    store.variables.as_slice().iter().filter_map(line).collect()
}

/// Writes no file unless all can be made.
pub fn deliver(store: &Store, destinations: &[Destination], sources: &[PathBuf]) -> Result<(), Failure> {
    let mut deliveries = Vec::new();
    for Destination { id, file } in destinations {
        let (variable, name) = (&store.variables[*id], escape_controls(&store.variables[*id].name));
        deliveries.push(match (file, &variable.contents) {
            (Some((path, format)), contents) => (
                path.as_path(),
                contents
                    .to_file(*format)
                    .map_err(|problem| Failure::input(format!("cannot save '{name}': {problem}")))?,
            ),
            (None, contents) if let Some(value) = contents.to_json() => {
                ("-".as_ref(), format!("{name} = {value}\n").into())
            }
            (None, _) => ("-".as_ref(), format!("{name} = an image, which '--save {name}=FILE.png' keeps\n").into()),
        });
    }
    deliveries.into_iter().try_for_each(|(path, bytes)| output::write(path, &bytes, sources))
}
