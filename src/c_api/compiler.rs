//! Compiling and reflecting.

use std::ffi::{CString, OsString, c_char, c_void};
use std::path::{Component, Path, PathBuf};
use std::{io, ptr};

use indexmap::IndexSet;

use super::{Failure, Status, c_string, cleared, free, guard, items, module, text, wrong};
use crate::report::{self, Severity};
use crate::source::{FileSystem, SourceProvider};
use crate::{cli, driver};

/// `zspv_read_fn`
type ReadFunction = unsafe extern "C" fn(*mut c_void, *const c_char, *mut *const c_void, *mut usize) -> bool;

/// `zspv_compilation`
struct Compilation {
    words: Vec<u32>,
    messages: CString,
    diagnostics: CString,
    files: Vec<CString>,
}

/// The host's files. Those of Zig's library still come from the disk.
struct Callback<'a> {
    read: ReadFunction,
    context: *mut c_void,
    zig_lib_dir: Option<&'a Path>,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_compile(
    arguments: *const *const c_char,
    argument_count: usize,
    read: Option<ReadFunction>,
    context: *mut c_void,
    result: *mut *mut Compilation,
) -> Status {
    guard(|| {
        // SAFETY: the header's contracts.
        let (result, arguments) =
            unsafe { (cleared(result, "result")?, items(arguments, argument_count, "arguments")?) };
        // SAFETY: each argument is a string.
        let words = arguments.iter().map(|&argument| unsafe { text(argument, "an argument") }.map(OsString::from));
        let options = cli::options(words.collect::<Result<Vec<_>, _>>()?.into_iter()).map_err(wrong)?;
        let compilation = match read {
            Some(read) => {
                driver::compile(&options, &Callback { read, context, zig_lib_dir: options.zig_lib_dir.as_deref() })
            }
            None => driver::compile(&options, &FileSystem),
        };
        *result = Box::into_raw(Box::new(Compilation::from(&compilation)));
        match compilation.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            Some(first) if first.severity == Severity::Bug => Err(Failure(Status::Bug, first.to_string())),
            Some(first) => Err(Failure(Status::Program, first.to_string())),
            None => Ok(()),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn zspv_compilation_words(compilation: Option<&Compilation>) -> *const u32 {
    match compilation {
        Some(compilation) if !compilation.words.is_empty() => compilation.words.as_ptr(),
        _ => ptr::null(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn zspv_compilation_word_count(compilation: Option<&Compilation>) -> usize {
    compilation.map_or(0, |compilation| compilation.words.len())
}

#[unsafe(no_mangle)]
extern "C" fn zspv_compilation_messages(compilation: Option<&Compilation>) -> *const c_char {
    compilation.map_or(c"", |compilation| &compilation.messages).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn zspv_compilation_diagnostics(compilation: Option<&Compilation>) -> *const c_char {
    compilation.map_or(c"", |compilation| &compilation.diagnostics).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn zspv_compilation_file(compilation: Option<&Compilation>, index: usize) -> *const c_char {
    compilation.and_then(|compilation| compilation.files.get(index)).map_or(ptr::null(), |file| file.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn zspv_compilation_free(compilation: Option<Box<Compilation>>) {
    free(compilation);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_reflect(words: *const u32, word_count: usize, json: *mut *mut c_char) -> Status {
    guard(|| {
        // SAFETY: the header's contracts.
        let (json, module) = unsafe { (cleared(json, "json")?, module(words, word_count)?) };
        *json = c_string(&cli::reflection_json(&module)).into_raw();
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_string_free(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: `zspv_reflect` made it, and it is as long as it was.
        drop(unsafe { CString::from_raw(string) });
    }
}

impl From<&driver::Compilation> for Compilation {
    fn from(compilation: &driver::Compilation) -> Self {
        let messages: String = compilation.diagnostics.iter().map(|diagnostic| diagnostic.render(false)).collect();
        let files: IndexSet<_> = compilation.files.iter().map(|path| c_string(&path.to_string_lossy())).collect();
        Self {
            words: compilation.module.as_ref().map(|module| module.to_words()).unwrap_or_default(),
            messages: c_string(&messages),
            diagnostics: c_string(&report::to_json(&compilation.diagnostics)),
            files: files.into_iter().collect(),
        }
    }
}

impl SourceProvider for Callback<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.zig_lib_dir.is_some_and(|directory| path.starts_with(directory.join("std"))) {
            return FileSystem.read(path);
        }
        let (path, mut bytes, mut size) = (CString::new(path.as_os_str().as_encoded_bytes())?, ptr::null(), 0);
        // SAFETY: the function and its context are the host's own pair, and all three pointers outlive the call.
        if !unsafe { (self.read)(self.context, path.as_ptr(), &mut bytes, &mut size) } {
            return Err(io::Error::new(io::ErrorKind::NotFound, "the host has no such file"));
        }
        // SAFETY: the bytes last until the next call.
        let bytes = unsafe { items(bytes.cast::<u8>(), size, "bytes") };
        bytes.map(<[u8]>::to_vec).map_err(|Failure(_, message)| io::Error::other(message))
    }

    /// An import's path comes without `.` and `..`, but that of a module's root is as the host wrote it.
    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.components().filter(|component| *component != Component::CurDir).collect())
    }
}
