//! What to compile, and how.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use crate::target::{BlockLayout, FloatMode, Optimize, Profile, Target};

pub const DEFAULT_RECURSION_DEPTH: NonZeroU32 = NonZeroU32::new(256).unwrap();
pub const DEFAULT_HEAP_SIZE: NonZeroU32 = NonZeroU32::new(64 << 10).unwrap();

/// The inputs and settings of one compilation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The module whose exports are compiled.
    pub root: NamedModule,
    /// The modules that [`NamedModule::imports`] can refer to, besides the root.
    pub modules: Vec<NamedModule>,
    /// The names and values in `@import("options")`, as `-DNAME=VALUE` gives them. Of two with one name, the later counts.
    pub definitions: Vec<(String, String)>,
    /// The `lib` directory of a Zig installation, whose `std` then takes the place of the embedded one.
    pub zig_lib_dir: Option<PathBuf>,
    /// The bytes behind the allocators of Zig's std, for each invocation. By default 64 KiB.
    pub heap_size: Option<NonZeroU32>,
    /// What the result runs on.
    pub target: Target,
    /// The part of the target to keep to.
    pub profile: Profile,
    /// What to favour.
    pub optimize: Optimize,
    /// The rule for offsets in buffers.
    pub layout: BlockLayout,
    /// What a driver may do to float arithmetic.
    pub float_mode: FloatMode,
    /// How many calls of a recursive function, or of several that call one another, may be under way. 256 by default.
    pub recursion_depth: NonZeroU32,
    /// Leave out names, source lines and error names.
    pub strip: bool,
    /// Add `NonSemantic.Shader.DebugInfo.100`, with the locals, scopes and inlined calls. Vulkan only.
    pub debug_info: bool,
    /// Keep the exports that are not entry points, and allow `extern fn`, for linking later.
    pub library: bool,
    /// Keep the bindings and varyings that are declared, although no code uses them.
    pub keep_unused: bool,
    /// The most threads to use; by default one for each processor. The result does not depend on it.
    pub jobs: Option<NonZeroUsize>,
    /// Add a note for each variable that moves to private memory, each access that tests its address, and each stack.
    pub explain: bool,
    /// What becomes of the warnings.
    pub warnings: Warnings,
    /// Fill in [`Compilation::ir`](crate::Compilation::ir).
    pub keep_ir: bool,
    /// Without it, a module has nowhere to print or to report a failure.
    pub(crate) reporting: Option<Reporting>,
}

/// What to do about a program that is valid, but probably wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// Report it, and compile it all the same.
    #[default]
    Show,
    /// Report it as an error.
    Error,
    /// Do not look.
    Off,
}

impl Warnings {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name {
            "show" => Some(Self::Show),
            "error" => Some(Self::Error),
            "off" => Some(Self::Off),
            _ => None,
        }
    }
}

/// How a module tells its host of prints and failures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reporting {
    /// The set and the binding of the report's buffer; by default a free one.
    pub binding: Option<(u32, u32)>,
    /// Whether Zig's safety checks are made.
    pub makes_checks: bool,
    /// Whether a fragment shader prints its inputs.
    pub shows_inputs: bool,
    /// The interpreter needs source lines, and must see barriers as they are written.
    pub is_interpreted: bool,
}

/// A tree of Zig files that other modules import by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedModule {
    /// The name by which [`imports`](Self::imports) refer to it.
    pub name: String,
    /// Its root file.
    pub path: PathBuf,
    /// What it may `@import`: the name in the call, and the name of the module.
    pub imports: Vec<(String, String)>,
}

impl Options {
    /// Compiles the file at `root` for Vulkan 1.2, optimised.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: NamedModule { name: "root".into(), path: root.into(), imports: Vec::new() },
            modules: Vec::new(),
            definitions: Vec::new(),
            zig_lib_dir: None,
            heap_size: None,
            target: Target::default(),
            profile: Profile::default(),
            optimize: Optimize::default(),
            layout: BlockLayout::default(),
            float_mode: FloatMode::default(),
            recursion_depth: DEFAULT_RECURSION_DEPTH,
            strip: false,
            debug_info: false,
            library: false,
            keep_unused: false,
            jobs: None,
            explain: false,
            warnings: Warnings::default(),
            keep_ir: false,
            reporting: None,
        }
    }

    /// Lets the root module import the file at `path` as `name`.
    pub fn add_import(&mut self, name: &str, path: impl Into<PathBuf>) {
        self.modules.push(NamedModule { name: name.into(), path: path.into(), imports: Vec::new() });
        self.root.imports.push((name.into(), name.into()));
    }
}
