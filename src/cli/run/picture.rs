//! Images as PNG files.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use crate::device::{Image, TexelFormat};

/// Larger than any device's images, and small enough that a mistake does not exhaust memory.
pub const LONGEST_SIDE: u32 = 16384;

/// Any PNG, as 8-bit RGBA.
pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let unreadable = |error| format!("it is not a PNG file that can be read: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if width.max(height) > LONGEST_SIDE {
        return Err(format!("it is more than {LONGEST_SIDE} pixels across"));
    }
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large for this machine")?];
    if reader.next_frame(&mut bytes).map_err(unreadable)?.color_type == ColorType::GrayscaleAlpha {
        bytes = bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok(Image { width, height, format: TexelFormat::Rgba8Unorm, bytes })
}

/// Floats from 0 to 1 become 0 to 255, and a single channel becomes grey.
pub fn encode(image: &Image) -> Result<Vec<u8>, String> {
    let quantised = || {
        let quantise = |&channel| (f32::from_le_bytes(channel) * 255.0).round() as u8;
        image.bytes.as_chunks().0.iter().map(quantise).collect()
    };
    let (colour, pixels): (_, Vec<u8>) = match image.format {
        TexelFormat::Rgba8Unorm => (ColorType::Rgba, image.bytes.clone()),
        TexelFormat::Rgba32Float => (ColorType::Rgba, quantised()),
        TexelFormat::R32Float | TexelFormat::Depth32Float => (ColorType::Grayscale, quantised()),
        TexelFormat::Rgba32Uint | TexelFormat::R32Uint | TexelFormat::R32Sint => {
            return Err("a PNG file cannot hold 32-bit integers; choose another extension for the raw texels".into());
        }
    };
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, image.width, image.height);
    encoder.set_color(colour);
    encoder.set_depth(BitDepth::Eight);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&pixels)?;
        writer.finish()
    });
    written.map(|()| file).map_err(|error| error.to_string())
}
