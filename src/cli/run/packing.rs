//! Formats whose channels share a word. The rest of `zspv run` sees them with whole bytes for each channel.

use crate::device::{Image, TexelFormat};

const TEN_BITS: [u32; 4] = [10, 10, 10, 2];
/// These floats are the top bits of an `f16` below its sign.
const SMALL_FLOATS: [u32; 4] = [11, 11, 10, 0];
const HALF_SIGN: u32 = 0x8000;
const HALF_ONE: u32 = 0x3c00;

/// The format that stands for one. That is itself unless it is packed.
pub fn unpacked(format: TexelFormat) -> TexelFormat {
    match format {
        TexelFormat::Rgb10A2Unorm => TexelFormat::Rgba32Float,
        TexelFormat::Rgb10A2Uint => TexelFormat::Rgba16Uint,
        TexelFormat::Rg11B10Float => TexelFormat::Rgba16Float,
        _ => format,
    }
}

/// The bits of each channel, from the lowest.
fn widths(format: TexelFormat) -> [u32; 4] {
    if format == TexelFormat::Rg11B10Float { SMALL_FLOATS } else { TEN_BITS }
}

/// `image` has the format that stands for `format`.
pub fn pack(image: &Image, format: TexelFormat) -> Result<Image, String> {
    let (lanes, mut bytes) = (image.format.lanes(), Vec::new());
    for texel in image.bytes.chunks(lanes.size()) {
        let mut word = 0;
        for (channel, width) in texel.chunks(lanes.bytes).zip(widths(format)).rev() {
            let bits = channel.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte));
            word = word << width | narrow(bits, width, format)?;
        }
        bytes.extend(word.to_le_bytes());
    }
    Ok(Image { width: image.width, height: image.height, format, bytes })
}

/// The bytes of texels in the format that stands for theirs.
pub fn unpack(packed: &[u8], format: TexelFormat) -> Vec<u8> {
    let (size, mut bytes) = (unpacked(format).lanes().bytes, Vec::new());
    for &word in packed.as_chunks().0 {
        let mut word = u32::from_le_bytes(word);
        for width in widths(format) {
            bytes.extend(&widen(word & largest(width), width, format).to_le_bytes()[..size]);
            word >>= width;
        }
    }
    bytes
}

fn largest(width: u32) -> u32 {
    (1 << width) - 1
}

fn narrow(bits: u32, width: u32, format: TexelFormat) -> Result<u32, String> {
    Ok(match format {
        TexelFormat::Rgb10A2Unorm => (f32::from_bits(bits).clamp(0.0, 1.0) * largest(width) as f32).round() as u32,
        TexelFormat::Rgb10A2Uint if bits > largest(width) => {
            return Err(format!("{bits} does not fit in {width} bits"));
        }
        TexelFormat::Rgb10A2Uint => bits,
        _ if bits & HALF_SIGN != 0 => 0,
        _ => ((bits + (1 << (14 - width))) >> (15 - width)).min(largest(width)),
    })
}

fn widen(bits: u32, width: u32, format: TexelFormat) -> u32 {
    match format {
        TexelFormat::Rgb10A2Unorm => (bits as f32 / largest(width) as f32).to_bits(),
        TexelFormat::Rgb10A2Uint => bits,
        _ if width == 0 => HALF_ONE,
        _ => bits << (15 - width),
    }
}
