//! What the name of a file says that it holds, and the values of buffers as JSON or raw bytes.

use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::values::Layout;
use crate::source;

const VERSION: u64 = 1;

/// The endings of other formats, which would give nonsense and no error if they were taken for raw bytes.
const FOREIGN: &str = "bmp dds doc docx exr gif glb gltf gz h5 hdf5 hdr htm html ini jpeg jpg json5 jsonc jsonl ktx ktx2 \
    log mat md mp3 mp4 ndjson npz obj parquet pbm pdf pfm pgm pkl ply ppm pt qoi safetensors svg text tga tif tiff toml \
    txt wav webp xls xlsx xml yaml yml zip zon zst";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Npy,
    /// With the byte between two cells.
    Csv(u8),
    Png,
    Raw,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, String> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "json" => Ok(Self::Json),
            "npy" => Ok(Self::Npy),
            "csv" => Ok(Self::Csv(b',')),
            "tsv" => Ok(Self::Csv(b'\t')),
            "png" => Ok(Self::Png),
            ending if FOREIGN.split(' ').any(|foreign| foreign == ending) => Err(format!(
                "zspv has no '.{ending}' format, only '.json', '.npy', '.csv', '.tsv', '.png' and raw bytes"
            )),
            _ => Ok(Self::Raw),
        }
    }
}

/// A saved value. An object with any other keys is a bare value, which may have fields of these names too.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<Contents> {
    version: Value,
    value: Contents,
}

pub fn to_json(value: Value) -> Vec<u8> {
    let text = serde_json::to_string(&Saved { version: VERSION.into(), value }).expect("every key is a string");
    (text + "\n").into()
}

/// Takes what [`to_json`] wrote, or a bare value.
pub fn from_json(bytes: &[u8]) -> Result<Value, String> {
    let mut json: Value = source::decode(bytes)?.parse().map_err(|error| format!("it is not JSON: {error}"))?;
    // serde would take a list of two for the two fields.
    if !json.is_object() {
        return Ok(json);
    }
    let Ok(Saved { version, value: IgnoredAny }) = Saved::deserialize(&json) else { return Ok(json) };
    if version != VERSION {
        return Err(format!("the file is of version {version}, and this zspv reads version {VERSION}"));
    }
    Ok(json["value"].take())
}

/// Fails unless the bytes can be a value with this layout.
pub fn check_raw(bytes: &[u8], layout: &Layout) -> Result<(), String> {
    let length = bytes.len();
    match *layout {
        Layout::List { stride, length: None, .. } if !length.is_multiple_of(stride) => {
            Err(format!("{length} bytes are not a whole number of items, which have {stride} each"))
        }
        _ if length < layout.size() => Err(format!("it needs {} bytes, and the file has {length}", layout.size())),
        _ => Ok(()),
    }
}
