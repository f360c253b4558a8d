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

/// `pixels` has one byte for each, which is grey, or four.
pub fn encode([width, height]: [u32; 2], pixels: &[u8]) -> Result<Vec<u8>, String> {
    let is_grey = pixels.len() == width as usize * height as usize;
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(if is_grey { ColorType::Grayscale } else { ColorType::Rgba });
    encoder.set_depth(BitDepth::Eight);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    written.map(|()| file).map_err(|error| error.to_string())
}
