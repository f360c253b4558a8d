//! The functions of `host/c/zspv.h`, which gives their contracts.
//!
//! Every `unsafe` block here rests on one of those: a pointer is null, or else valid for what the header says of it.

mod compiler;
mod device;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::ptr::{self, NonNull};

use crate::device::DeviceError;
use crate::spirv::Module;

/// `ZSPV_API_VERSION`
const API_VERSION: u32 = 1;

/// `zspv_status`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
enum Status {
    Ok,
    Program,
    Argument,
    Bug,
    Unavailable,
    Unsupported,
    TimedOut,
    Device,
}

/// What a call returns, and what `zspv_last_error` then gives.
struct Failure(Status, String);

type Outcome<T = ()> = Result<T, Failure>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn zspv_api_version() -> u32 {
    API_VERSION
}

#[unsafe(no_mangle)]
extern "C" fn zspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn zspv_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

impl From<DeviceError> for Failure {
    fn from(error: DeviceError) -> Self {
        let status = match error {
            DeviceError::Unavailable(_) => Status::Unavailable,
            DeviceError::Unsupported(_) => Status::Unsupported,
            DeviceError::Mismatch(_) => Status::Argument,
            DeviceError::TimedOut => Status::TimedOut,
            DeviceError::Driver(_) | DeviceError::Invalid(_) => Status::Device,
            DeviceError::Findings(_) => Status::Program,
        };
        Self(status, error.to_string())
    }
}

/// Runs the body of a function, and lets no panic past it.
fn guard(body: impl FnOnce() -> Outcome) -> Status {
    let bug = |_| Err(Failure(Status::Bug, "internal error: this is a bug in zspv".into()));
    let Err(Failure(status, message)) = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(bug) else {
        return Status::Ok;
    };
    // A thread that is ending may have no message any more.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

fn wrong(message: impl Into<String>) -> Failure {
    Failure(Status::Argument, message.into())
}

fn required<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| wrong(format!("'{name}' is null")))
}

/// Where a call puts an object that it makes. That holds null unless the call gets so far.
///
/// # Safety
/// `place` is null or may be written.
unsafe fn cleared<'a, T>(place: *mut *mut T, name: &str) -> Outcome<&'a mut *mut T> {
    required(NonNull::new(place), name)?;
    // SAFETY: it may be written, and once it has been it is initialised.
    unsafe {
        place.write(ptr::null_mut());
        Ok(&mut *place)
    }
}

/// # Safety
/// Unless `first` is null, so many items are there.
unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    required(NonNull::new(first.cast_mut()), name)?;
    if count > isize::MAX as usize / size_of::<T>() || !first.is_aligned() {
        return Err(wrong(format!("'{name}' is too long, or not aligned")));
    }
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// # Safety
/// `string` is null or terminated.
unsafe fn text<'a>(string: *const c_char, name: &str) -> Outcome<&'a str> {
    required(NonNull::new(string.cast_mut()), name)?;
    // SAFETY: the caller's promise, and the check above.
    unsafe { CStr::from_ptr(string) }.to_str().map_err(|_| wrong(format!("'{name}' is not UTF-8")))
}

/// # Safety
/// As for [`items`].
unsafe fn module(words: *const u32, count: usize) -> Outcome<Module> {
    // SAFETY: the caller's promise.
    let words = unsafe { items(words, count, "words") }?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
    Module::decode(&bytes).map_err(|error| wrong(format!("'words' is not a module: {error}")))
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// The body of a function that frees an object. Null is nothing to free.
fn free<T>(object: Option<Box<T>>) {
    guard(|| {
        drop(object);
        Ok(())
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("on purpose")), Status::Bug);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("internal error: this is a bug in zspv"));
    }
}
