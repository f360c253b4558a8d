//! The values of buffers in files: JSON, or raw bytes.

use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::values::Layout;
use crate::source;

const VERSION: u64 = 1;

/// Formats that would give nonsense, and no error, if they were taken for raw bytes.
const NOT_RAW: [&str; 5] = ["csv", "tsv", "txt", "png", "npy"];

/// A saved value. An object with any other keys is a bare value, which may have fields of these names too.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<Contents> {
    version: Value,
    value: Contents,
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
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

/// The bytes of the file at `path`, if they can be a value with this layout.
pub fn raw(path: &Path, bytes: Vec<u8>, layout: &Layout) -> Result<Vec<u8>, String> {
    let length = bytes.len();
    match *layout {
        _ if NOT_RAW.iter().any(|extension| has_extension(path, extension)) => {
            Err("a buffer's file is JSON or raw bytes, and this is named as neither".into())
        }
        Layout::List { stride, length: None, .. } if !length.is_multiple_of(stride) => {
            Err(format!("{length} bytes are not a whole number of items, which have {stride} each"))
        }
        _ if length < layout.size() => Err(format!("it needs {} bytes, and the file has {length}", layout.size())),
        _ => Ok(bytes),
    }
}
