//! What a variable holds: setting it from the command line, and writing it to a file.

use std::path::Path;

use serde_json::{Value, json};

use super::data_file::{self, Format};
use super::images::{self, Texture};
use super::plan::parse_size;
use super::structure::Description;
use super::table::{Rows, Table};
use super::values::Layout;
use crate::device::Filter;
use crate::source::SourceProvider;

#[derive(Clone)]
pub enum Contents {
    Data(Data),
    Image(Texture),
    Sampler(Filter),
    Structure(Description),
}

#[derive(Clone)]
pub struct Data {
    pub layout: Layout,
    /// A kernel's parameter also takes JSON by the type that the module gives it, which has unsigned integers and
    /// numbered fields. Files that `--save` has written that way must stay readable.
    pub module_layout: Option<Layout>,
    pub bytes: Vec<u8>,
}

/// The right side of `--set`.
enum Given<'t> {
    Text(&'t str),
    File(Format, Vec<u8>),
}

impl<'t> Given<'t> {
    fn read(text: &'t str, files: &dyn SourceProvider) -> Result<Self, String> {
        let (format, path) = match (text.strip_prefix('@'), text.strip_prefix("raw:")) {
            (Some(path), _) => (
                Format::of(Path::new(path)).map_err(|problem| format!("{problem}; 'raw:{path}' takes its bytes"))?,
                path,
            ),
            (_, Some(path)) => (Format::Raw, path),
            _ => return Ok(Self::Text(text)),
        };
        Ok(Self::File(format, files.read(Path::new(path)).map_err(|error| format!("cannot read '{path}': {error}"))?))
    }

    /// A table becomes one list of its numbers.
    fn into_json(self) -> Result<Value, String> {
        let table = match self {
            Self::Text(text) => return Ok(parse_value(text)),
            Self::File(Format::Json, bytes) => return data_file::from_json(&bytes),
            Self::File(Format::Npy, bytes) => Table::from_npy(&bytes)?,
            Self::File(Format::Csv(delimiter), bytes) => Table::from_csv(&bytes, delimiter)?,
            Self::File(Format::Png | Format::Raw, _) => return Err("it takes JSON, '.npy', '.csv' or '.tsv'".into()),
        };
        Ok(table.numbers.iter().map(|number| number.to_float()).collect())
    }
}

impl Contents {
    pub fn zeroed(layout: Layout) -> Self {
        Self::Data(Data { bytes: vec![0; layout.size()], layout, module_layout: None })
    }

    /// `fields` lead to the part to set, and `text` is a value or names a file.
    pub fn set(&mut self, fields: &[&str], text: &str, files: &dyn SourceProvider) -> Result<(), String> {
        match (self, fields, Given::read(text, files)?) {
            (Self::Data(data), _, given) => data.set(fields, given),
            (Self::Structure(description), _, given) => description.set(fields, given.into_json()?),
            (Self::Sampler(filter), [], _) | (Self::Image(Texture { filter, .. }), ["sampler"], _) => {
                *filter = match text {
                    "linear" => Filter::Linear,
                    "nearest" => Filter::Nearest,
                    "compare" => Filter::Compare,
                    _ => return Err("a sampler is 'linear', 'nearest' or 'compare'".into()),
                };
                Ok(())
            }
            (Self::Image(texture), [], Given::File(format, bytes)) => texture.load(format, &bytes),
            (Self::Image(texture), [], _) if texture.is_buffer => {
                match (text.strip_prefix("zeros:"), parse_value(text)) {
                    (Some(count), _) => {
                        texture.clear_buffer(count.parse().map_err(|_| "a count must follow 'zeros:'")?)
                    }
                    (_, texels @ Value::Array(_)) => texture.fill(&images::table_from_json(&texels)?),
                    (_, texel) => texture.fill(&images::table_from_json(&json!([texel]))?),
                }
            }
            (Self::Image(texture), [], _) => match (parse_size(text), parse_value(text)) {
                (Some(size), _) => {
                    texture.clear(size);
                    Ok(())
                }
                (_, rows @ Value::Array(_)) => texture.fill(&images::table_from_json(&rows)?),
                _ => {
                    Err("an image is '@FILE.png', '@FILE.npy', rows of numbers, or 'WIDTHxHEIGHT' for a blank one"
                        .into())
                }
            },
            _ => Err("it has no fields".into()),
        }
    }

    /// `None` for what is too long to print, or has no value.
    pub fn to_json(&self) -> Option<Value> {
        match self {
            Self::Data(data) => Some(data.layout.read(&data.bytes)),
            Self::Image(texture @ Texture { image: Some(image), is_buffer: true, .. }) => {
                Some(texture.layout(image).read(&image.bytes))
            }
            _ => None,
        }
    }

    pub fn to_file(&self, format: Format) -> Result<Vec<u8>, String> {
        let (layout, bytes) = match (self, format) {
            (Self::Data(data), _) => (&data.layout, &data.bytes),
            (Self::Image(texture @ Texture { image: Some(image), .. }), Format::Png) => return texture.to_png(image),
            (Self::Image(texture @ Texture { image: Some(image), .. }), _) => (&texture.layout(image), &image.bytes),
            _ => return Err("it has no contents".into()),
        };
        match format {
            Format::Json => Ok(data_file::to_json(layout.read(bytes))),
            Format::Npy => Rows::of(layout, bytes.len()).to_npy(bytes),
            Format::Csv(delimiter) => Rows::of(layout, bytes.len()).to_csv(bytes, delimiter),
            Format::Png => Err("it is not an image".into()),
            Format::Raw => Ok(bytes.clone()),
        }
    }
}

impl Data {
    fn set(&mut self, fields: &[&str], given: Given) -> Result<(), String> {
        let table = match given {
            Given::Text(text) => return self.set_json(fields, parse_value(text)),
            Given::File(Format::Json, bytes) => return self.set_json(fields, data_file::from_json(&bytes)?),
            Given::File(Format::Npy, bytes) => Table::from_npy(&bytes)?,
            Given::File(Format::Csv(delimiter), bytes) => Table::from_csv(&bytes, delimiter)?,
            Given::File(Format::Png, _) => return Err("it is not an image".into()),
            Given::File(Format::Raw, _) if !fields.is_empty() => {
                return Err("raw bytes must give the whole variable".into());
            }
            Given::File(Format::Raw, bytes) => {
                return data_file::check_raw(&bytes, &self.layout).map(|()| self.bytes = bytes);
            }
        };
        let (offset, layout) = self.layout.part(fields)?;
        Rows::of(layout, 0).fill(&table, offset, &mut self.bytes)
    }

    fn set_json(&mut self, fields: &[&str], value: Value) -> Result<(), String> {
        let value = fields.iter().rfold(value, |value, &field| json!({ field: value }));
        self.layout.write(&value, 0, &mut self.bytes).or_else(|problem| {
            self.module_layout.as_ref().and_then(|layout| layout.write(&value, 0, &mut self.bytes).ok()).ok_or(problem)
        })
    }
}

/// JSON, in which the outermost brackets and the quotes of a lone word may be left out.
fn parse_value(text: &str) -> Value {
    text.parse().or_else(|_| format!("[{text}]").parse()).unwrap_or_else(|_| text.into())
}
