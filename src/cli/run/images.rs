//! Images as a shader wants them, from files and to files.

use serde_json::Value;

use super::data_file::{self, Format};
use super::numbers::{Number, Scalar};
use super::packing;
use super::picture::{self, LONGEST_SIDE};
use super::table::Table;
use super::values::{Layout, reserve};
use crate::device::{Channel, Filter, Image, Lanes, TexelFormat};
use crate::spirv::reflect::{ScalarKind, Type, TypeKind};

/// An image that a shader reads, writes or draws to.
#[derive(Clone)]
pub struct Texture {
    /// `None` if the shader leaves it open.
    pub format: Option<TexelFormat>,
    /// What the device takes in place of that format, if it has channels of less than whole bytes.
    packed: Option<TexelFormat>,
    /// What the shader takes the texels for. OpenCL does not say.
    pub channel: Option<Channel>,
    /// How many of the channels mean something.
    pub channels: usize,
    pub is_cube: bool,
    /// Whether it is a texel buffer, and so a list of texels.
    pub is_buffer: bool,
    /// For the sampler that it is combined with.
    pub filter: Filter,
    pub image: Option<Image>,
}

pub fn channel_of(kind: ScalarKind) -> Channel {
    match kind {
        ScalarKind::Float => Channel::Float,
        ScalarKind::Signed => Channel::Signed,
        ScalarKind::Bool | ScalarKind::Unsigned => Channel::Unsigned,
    }
}

/// The type of a channel's bits, and the integer that stands for 1 if they are normalised.
fn scalar_of(lanes: Lanes) -> (Scalar, Option<f64>) {
    let largest = u64::MAX >> (64 - 8 * lanes.bytes);
    let (kind, one) = match lanes.channel {
        Channel::Float => (ScalarKind::Float, None),
        Channel::Unsigned => (ScalarKind::Unsigned, None),
        Channel::Signed => (ScalarKind::Signed, None),
        Channel::Unorm => (ScalarKind::Unsigned, Some(largest as f64)),
        Channel::Snorm => (ScalarKind::Signed, Some((largest / 2) as f64)),
    };
    (Scalar { kind, size: lanes.bytes }, one)
}

impl Texture {
    pub fn new(channel: Option<Channel>, channels: usize) -> Self {
        let is_float = matches!(channel, None | Some(Channel::Float));
        let filter = if is_float { Filter::Linear } else { Filter::Nearest };
        Self { format: None, packed: None, channel, channels, is_cube: false, is_buffer: false, filter, image: None }
    }

    /// An error is the name of a format that cannot be run with.
    pub fn of(ty: &Type) -> Result<Self, String> {
        let mut texture = Self::new(ty.texel.map(|(kind, _)| channel_of(kind)), 4);
        let TypeKind::Image { format, dimension, .. } = &ty.kind else { return Ok(texture) };
        (texture.is_cube, texture.is_buffer) = (dimension == "Cube", dimension == "Buffer");
        if format != "Unknown" {
            let format = TexelFormat::from_name(format).ok_or(format)?;
            (texture.format, texture.packed) = (Some(packing::unpacked(format)), format.is_packed().then_some(format));
            texture.channels = if format == TexelFormat::Rg11B10Float { 3 } else { 4 };
        } else if let Some((_, true)) = ty.texel {
            (texture.format, texture.filter) = (Some(TexelFormat::Depth32Float), Filter::Compare);
        }
        Ok(texture)
    }

    pub fn clear(&mut self, [width, height]: [u32; 2]) {
        self.image = Some(Image::blank(width, height, self.format_for(!self.is_buffer, 4)));
    }

    /// Gives a texel buffer so many texels of zeros.
    pub fn clear_buffer(&mut self, count: usize) -> Result<(), String> {
        let mut bytes = Vec::new();
        reserve(&mut bytes, count.saturating_mul(self.device_format().size()))?;
        self.load_raw(&bytes)
    }

    /// The format of a texel buffer whose contents do not choose one.
    fn device_format(&self) -> TexelFormat {
        self.packed.unwrap_or(self.format_for(false, 4))
    }

    fn load_raw(&mut self, bytes: &[u8]) -> Result<(), String> {
        let size = self.device_format().size();
        let count =
            u32::try_from(bytes.len() / size).ok().filter(|&count| count > 0 && bytes.len().is_multiple_of(size));
        let count =
            count.ok_or_else(|| format!("it needs whole texels of {size} bytes, and has {} bytes", bytes.len()))?;
        self.clear([count, 1]);
        self.receive(bytes);
        Ok(())
    }

    /// The image as the device takes it, if there is one.
    pub fn supply(&self) -> Result<Option<Image>, String> {
        match (&self.image, self.packed) {
            (Some(image), Some(format)) => packing::pack(image, format).map(Some),
            (image, _) => Ok(image.clone()),
        }
    }

    /// Takes what the device has left in that image.
    pub fn receive(&mut self, result: &[u8]) {
        let bytes = self.packed.map_or_else(|| result.to_vec(), |format| packing::unpack(result, format));
        if let Some(image) = self.image.as_mut().filter(|image| image.bytes.len() == bytes.len()) {
            image.bytes = bytes;
        }
    }

    /// Floats that come as bytes stay bytes.
    fn format_for(&self, is_bytes: bool, channels: usize) -> TexelFormat {
        self.format.unwrap_or_else(|| match self.channel.unwrap_or(Channel::Float) {
            Channel::Float if is_bytes => TexelFormat::Rgba8Unorm,
            channel => TexelFormat::wide(channel, channels),
        })
    }

    pub fn load(&mut self, format: Format, bytes: &[u8]) -> Result<(), String> {
        let table = match format {
            Format::Json => table_from_json(&data_file::from_json(bytes)?)?,
            Format::Npy => Table::from_npy(bytes)?,
            Format::Csv(delimiter) => Table::from_csv(bytes, delimiter)?,
            Format::Raw if self.is_buffer => return self.load_raw(bytes),
            Format::Png | Format::Raw => {
                let image = picture::decode(bytes)?;
                self.image = Some(converted(image, self.format_for(true, 4))?);
                return Ok(());
            }
        };
        self.fill(&table)
    }

    pub fn fill(&mut self, table: &Table) -> Result<(), String> {
        let (height, width, channels) = match table.shape[..] {
            [width] => (1, width, 1),
            [width, channels] if self.is_buffer => (1, width, channels),
            [height, width] => (height, width, 1),
            [height, width, channels] => (height, width, channels),
            _ => (0, 0, 0),
        };
        if self.channel.is_none() {
            self.channel = table.scalar.filter(|scalar| scalar.size > 1).map(|scalar| channel_of(scalar.kind));
        }
        let format = self.format_for(table.scalar == Some(Scalar { kind: ScalarKind::Unsigned, size: 1 }), channels);
        let (lanes, side) = (format.lanes(), 1..=if self.is_buffer { u32::MAX } else { LONGEST_SIDE } as usize);
        if !side.contains(&width) || !side.contains(&height) || !(1..=lanes.count).contains(&channels) {
            return Err(format!(
                "it takes {} of texels with up to {} channels, and the shape is {:?}",
                if self.is_buffer { "a list" } else { "rows" },
                lanes.count,
                table.shape
            ));
        }
        let mut image = Image::blank(width as u32, height as u32, format);
        for (texel, numbers) in image.bytes.chunks_mut(lanes.size()).zip(table.numbers.chunks(channels)) {
            write_texel(lanes, numbers, texel)?;
        }
        self.image = Some(image);
        Ok(())
    }

    /// Rows of texels, or for a buffer a list of them, of which one with several channels is a list.
    pub fn layout(&self, image: &Image) -> Layout {
        let (lanes, list) = (image.format.lanes(), |item, stride, length| Layout::List {
            item: Box::new(item),
            stride,
            length: Some(length),
        });
        let texel = match self.channels.min(lanes.count) {
            1 => Layout::Scalar(scalar_of(lanes).0),
            channels => list(Layout::Scalar(scalar_of(lanes).0), lanes.bytes, channels),
        };
        let (width, height) = (image.width as usize, image.height as usize);
        if self.is_buffer {
            return list(texel, lanes.size(), width * height);
        }
        list(list(texel, lanes.size(), width), width * lanes.size(), height)
    }

    /// Floats from 0 to 1 become 0 to 255, and a single channel becomes grey.
    pub fn to_png(&self, image: &Image) -> Result<Vec<u8>, String> {
        let lanes = image.format.lanes();
        if matches!(lanes.channel, Channel::Unsigned | Channel::Signed) {
            return Err("a PNG file cannot hold integers; '.npy' can".into());
        }
        let (scalar, one) = scalar_of(lanes);
        let quantise = |bytes| (scalar.read(bytes).to_float() * 255.0 / one.unwrap_or(1.0)).round() as u8;
        let mut bytes: Vec<u8> = image.bytes.chunks(lanes.bytes).map(quantise).collect();
        if lanes.count == 2 {
            bytes = bytes.as_chunks().0.iter().flat_map(|&[red, green]| [red, green, 0, u8::MAX]).collect();
        } else if lanes.count == 4 {
            bytes
                .chunks_mut(4)
                .for_each(|texel| texel[self.channels..].copy_from_slice(&[0, 0, 0, u8::MAX][self.channels..]));
        }
        picture::encode([image.width, image.height], &bytes)
    }
}

/// Channels that are not given are zero, and the fourth is one. An integer is the bits of a normalised channel.
fn write_texel(lanes: Lanes, numbers: &[Number], texel: &mut [u8]) -> Result<(), String> {
    let (scalar, one) = scalar_of(lanes);
    for (index, bytes) in texel.chunks_mut(lanes.bytes).enumerate() {
        let number = match (numbers.get(index).copied().unwrap_or(Number::Float(f64::from(index == 3))), one) {
            (Number::Float(float), Some(one)) => {
                let least = if lanes.channel == Channel::Snorm { -1.0 } else { 0.0 };
                Number::Float((float.clamp(least, 1.0) * one).round())
            }
            (number, _) => number,
        };
        scalar.write(number, bytes)?;
    }
    Ok(())
}

/// The bytes of a PNG are the floats from 0 to 1, or in an image of integers themselves.
fn converted(source: Image, format: TexelFormat) -> Result<Image, String> {
    if format == source.format {
        return Ok(source);
    }
    let (lanes, mut image) = (format.lanes(), Image::blank(source.width, source.height, format));
    let number = |byte: u8| match lanes.channel {
        Channel::Unsigned | Channel::Signed => Number::Integer(byte.into()),
        _ => Number::Float(f64::from(byte) / 255.0),
    };
    for (texel, bytes) in image.bytes.chunks_mut(lanes.size()).zip(source.bytes.as_chunks::<4>().0) {
        write_texel(lanes, &bytes.map(number), texel)?;
    }
    Ok(image)
}

/// Lists within lists, of equal lengths at each depth.
pub fn table_from_json(value: &Value) -> Result<Table, String> {
    let (mut table, mut level) = (Table::default(), vec![value]);
    while let Some(Value::Array(first)) = level.first() {
        let lists = level.iter().map(|list| list.as_array().filter(|list| list.len() == first.len()));
        let lists = lists.collect::<Option<Vec<_>>>().ok_or("its rows or its texels differ in length")?;
        table.shape.push(first.len());
        level = lists.into_iter().flatten().collect();
    }
    let numbers =
        level.into_iter().map(|value| Number::from_json(value).ok_or_else(|| format!("{value} is not a number")));
    Ok(Table { numbers: numbers.collect::<Result<_, _>>()?, ..table })
}
