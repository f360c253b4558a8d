//! The table of commands and flags, from which parsing, help and completions all work.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Build,
    Check,
    Run,
    Test,
    Report,
    Disassemble,
    Link,
    Reflect,
    Lsp,
    Completions,
}

pub struct CommandSyntax {
    pub command: Command,
    /// The name, then its aliases.
    pub names: &'static [&'static str],
    pub operands: &'static str,
    pub summary: &'static str,
    pub flags: &'static [&'static [FlagSyntax]],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Output,
    NoOutput,
    Emit,
    Depfile,
    DepfileFormat,
    Target,
    Cpu,
    Profile,
    Optimize,
    Layout,
    FloatMode,
    RecursionDepth,
    Strip,
    NoStrip,
    DebugInfo,
    Checks,
    Library,
    KeepUnused,
    Explain,
    Warnings,
    Jobs,
    Std,
    ZigLibDir,
    HeapSize,
    Module,
    Dependency,
    Define,
    Project,
    Json,
    Zig,
    Watch,
    Entry,
    Set,
    Save,
    Size,
    Groups,
    Vertices,
    PatchSize,
    Layers,
    Viewports,
    HitGroup,
    Dispatch,
    Pixel,
    Time,
    Repeat,
    TestFilter,
    Device,
    Timeout,
    Format,
    Colour,
    /// Accepted so that a `zig` command line carries over.
    Ignored,
}

pub struct FlagSyntax {
    pub flag: Flag,
    pub names: &'static [&'static str],
    /// Empty if the flag takes no value. The only values, if it lists some between bars.
    pub value: &'static str,
    pub summary: &'static str,
}

const fn flag(flag: Flag, names: &'static [&'static str], value: &'static str, summary: &'static str) -> FlagSyntax {
    FlagSyntax { flag, names, value, summary }
}

#[rustfmt::skip]
const PROGRAM: &[FlagSyntax] = &[
    flag(Flag::Target, &["-target", "--target"], "TRIPLE", "spirv32-vulkan (default), spirv64-vulkan, spirv32-opengl, spirv32-opencl or spirv64-opencl"),
    flag(Flag::Cpu, &["-mcpu"], "CPU", "generic, opencl_v2 or vulkan_v1_2, then any +feature and -feature"),
    flag(Flag::Profile, &["--profile"], "full|webgpu", "Use all of the target (default), or only what wgpu loads"),
    flag(Flag::Optimize, &["-O"], "debug|safe|fast|small", "What to favour (default: fast)"),
    flag(Flag::Layout, &["--layout"], "standard|std430|scalar", "The rule for offsets in buffers"),
    flag(Flag::FloatMode, &["--float-mode"], "fused|strict|fast", "What a driver may do to float arithmetic (default: fused)"),
    flag(Flag::RecursionDepth, &["--recursion-depth"], "N", "How deep calls may nest in a recursion (default: 256)"),
    flag(Flag::Std, &["--std"], "embedded|zig", "The standard library: zspv's own (default), or that of the 'zig' on PATH"),
    flag(Flag::ZigLibDir, &["--zig-lib-dir"], "DIR", "Use the standard library in DIR/std"),
    flag(Flag::HeapSize, &["--heap-size"], "N", "The bytes behind that library's allocators (default: 65536)"),
    flag(Flag::Module, &["-M"], "NAME=PATH", "Define a module; without FILE, the first is the root"),
    flag(Flag::Dependency, &["--dep"], "[IMPORT=]NAME", "Let the next module import this one"),
    flag(Flag::Define, &["-D"], "NAME[=VALUE]", "Declare a constant in @import(\"options\"); may be repeated"),
    flag(Flag::Project, &["--project"], "FILE", "The project file, or 'none' (default: the closest zspv.json)"),
    flag(Flag::Library, &["--lib"], "", "Keep ordinary exports and allow extern functions, for 'zspv link'"),
    flag(Flag::KeepUnused, &["--keep-unused"], "", "Keep the bindings and varyings that no code uses"),
    flag(Flag::Strip, &["-fstrip"], "", "Leave out names, lines and error names"),
    flag(Flag::NoStrip, &["-fno-strip"], "", "Undo -fstrip"),
    flag(Flag::DebugInfo, &["-g"], "", "Describe locals, scopes and inlined calls to a debugger such as RenderDoc"),
    flag(Flag::Explain, &["--explain"], "", "Say which pointers and recursions cost something, and why"),
    flag(Flag::Warnings, &["--warnings"], "show|error|off", "What becomes of warnings (default: show)"),
    flag(Flag::Jobs, &["-j"], "N", "Use at most N threads"),
    flag(Flag::Ignored, &["-fno-llvm", "-fno-lld", "-ofmt=spirv"], "", "Accepted, and change nothing"),
];

#[rustfmt::skip]
const BUILD: &[FlagSyntax] = &[
    flag(Flag::Output, &["-o", "-femit-bin"], "OUT", "Where to write; '-' is standard output (default: FILE's name with .spv)"),
    flag(Flag::NoOutput, &["-fno-emit-bin"], "", "Write nothing"),
    flag(Flag::Emit, &["--emit"], "spv|asm|ir", "Write a binary, or text (to standard output without -o)"),
    flag(Flag::Depfile, &["--depfile"], "PATH", "Also write the files that were read, as a make rule"),
    flag(Flag::DepfileFormat, &["--depfile-format"], "make|ninja|zig", "Who reads that rule (default: make, or zig inside a .zig-cache)"),
];

#[rustfmt::skip]
const MESSAGES: &[FlagSyntax] = &[
    flag(Flag::Format, &["--format"], "human|short|zig|json", "How diagnostics reach standard error"),
    flag(Flag::Colour, &["--color"], "auto|on|off", "Whether they are coloured"),
];

#[rustfmt::skip]
const DEVICE: &[FlagSyntax] = &[
    flag(Flag::Device, &["--device"], "DEVICE", "The device, by position or by part of its name, or 'interpreter' (default: the first)"),
    flag(Flag::Timeout, &["--timeout"], "SECONDS", "How long the driver may compile, and then run (default: 30)"),
];

#[rustfmt::skip]
const RUN: &[FlagSyntax] = &[
    flag(Flag::Set, &["--set"], "NAME[.FIELD]=VALUE", "Give a variable JSON, a list such as 1,2,3, zeros:COUNT or @FILE; may be repeated"),
    flag(Flag::Save, &["--save"], "NAME=PATH", "Write a result as .json, .npy, .csv, .png or raw bytes, and do not print it; may be repeated"),
    flag(Flag::Output, &["-o"], "OUT", "Where to write the picture (default: FILE's name with .png), or the only result"),
    flag(Flag::Size, &["--size"], "WIDTHxHEIGHT", "The picture's size (default: the first image's, or 640x360)"),
    flag(Flag::Groups, &["--groups"], "X[xY[xZ]]", "How many workgroups (default: enough to cover an image that is written, or 1)"),
    flag(Flag::Vertices, &["--vertices"], "N", "How many vertices to draw (default: as many as are given, or those of one primitive)"),
    flag(Flag::PatchSize, &["--patch-size"], "N", "How many vertices make a patch (default: as many as the control stage gives out)"),
    flag(Flag::Layers, &["--layers"], "N", "Draw so many layers or views, one below another (default: 1)"),
    flag(Flag::Viewports, &["--viewports"], "N", "Divide the picture into so many viewports, side by side (default: 1)"),
    flag(Flag::HitGroup, &["--hit-group"], "NAME[,NAME]...", "Make these entry points the next hit group; may be repeated"),
    flag(Flag::Entry, &["--entry"], "NAME", "Run this entry point; may be repeated (default: all)"),
    flag(Flag::Dispatch, &["--dispatch"], "NAME", "Run this kernel next, with the --groups and --set that follow; may be repeated"),
    flag(Flag::Pixel, &["--pixel"], "X,Y", "Show the inputs, the prints and the exact outputs of one pixel"),
    flag(Flag::Time, &["--time"], "", "Show how long each dispatch takes on the device"),
    flag(Flag::Repeat, &["--repeat"], "N", "The same, over this many runs (default: 10)"),
];

#[rustfmt::skip]
const CHECKS: &[FlagSyntax] = &[
    flag(Flag::Checks, &["--checks"], "SET:BINDING", "Make Zig's safety checks, and report failures and prints to this buffer"),
];

const WATCH: &[FlagSyntax] =
    &[flag(Flag::Watch, &["--watch"], "", "Do it again whenever a file that was read changes")];

const TEXT_OUTPUT: FlagSyntax = flag(Flag::Output, &["-o"], "OUT", "Where to write (default: standard output)");

pub const COMMANDS: &[CommandSyntax] = &[
    CommandSyntax {
        command: Command::Build,
        names: &["build", "build-obj", "build-exe"],
        operands: "FILE",
        summary: "Compile a Zig file to a SPIR-V module",
        flags: &[BUILD, WATCH, CHECKS, PROGRAM, MESSAGES],
    },
    CommandSyntax {
        command: Command::Check,
        names: &["check"],
        operands: "FILE|IN.spv...",
        summary: "Report errors and warnings, and write nothing; several files are checked as one pipeline",
        flags: &[WATCH, CHECKS, PROGRAM, MESSAGES],
    },
    CommandSyntax {
        command: Command::Run,
        names: &["run"],
        operands: "FILE|IN.spv",
        summary: "Run a kernel and show its results, or draw a picture",
        flags: &[RUN, WATCH, DEVICE, CHECKS, PROGRAM, MESSAGES],
    },
    CommandSyntax {
        command: Command::Test,
        names: &["test"],
        operands: "FILE",
        summary: "Run a file's test blocks on a Vulkan or OpenCL device",
        flags: &[
            &[flag(
                Flag::TestFilter,
                &["--test-filter"],
                "TEXT",
                "Run only the tests whose names contain this; may be repeated",
            )],
            DEVICE,
            PROGRAM,
            MESSAGES,
        ],
    },
    CommandSyntax {
        command: Command::Report,
        names: &["report"],
        operands: "IN.spv BUFFER",
        summary: "Show the prints and failures that a module built with --checks left in its buffer",
        flags: &[MESSAGES],
    },
    CommandSyntax {
        command: Command::Disassemble,
        names: &["dis"],
        operands: "IN.spv",
        summary: "Show a module as assembly",
        flags: &[&[TEXT_OUTPUT], MESSAGES],
    },
    CommandSyntax {
        command: Command::Link,
        names: &["link"],
        operands: "IN.spv... -o OUT",
        summary: "Merge modules, and resolve their extern functions",
        flags: &[
            &[
                flag(Flag::Output, &["-o"], "OUT", "Where to write"),
                flag(Flag::Library, &["--lib"], "", "Keep the exports, so that the result can be linked again"),
            ],
            MESSAGES,
        ],
    },
    CommandSyntax {
        command: Command::Reflect,
        names: &["reflect"],
        operands: "FILE|IN.spv",
        summary: "Show the entry points, resources and requirements",
        flags: &[
            &[
                flag(Flag::Json, &["--json"], "", "Write JSON in place of tables"),
                flag(Flag::Zig, &["--zig"], "", "Write a Zig module for the host, with the words and the interface"),
                TEXT_OUTPUT,
            ],
            CHECKS,
            PROGRAM,
            MESSAGES,
        ],
    },
    CommandSyntax {
        command: Command::Lsp,
        names: &["lsp"],
        operands: "",
        summary: "Serve an editor on standard input and output",
        flags: &[&[flag(Flag::Ignored, &["--stdio"], "", "Accepted, and changes nothing")]],
    },
    CommandSyntax {
        command: Command::Completions,
        names: &["completions"],
        operands: "bash|zsh|fish",
        summary: "Print a script that completes commands and flags",
        flags: &[],
    },
];

/// What the C API takes: `build`, without the flags that are about files and terminals.
pub const IN_MEMORY: CommandSyntax = CommandSyntax {
    command: Command::Build,
    names: &["build"],
    operands: "FILE",
    summary: "Compile a Zig file in memory",
    flags: &[CHECKS, PROGRAM],
};

impl CommandSyntax {
    pub fn all_flags(&self) -> impl Iterator<Item = &'static FlagSyntax> + use<> {
        self.flags.iter().copied().flatten()
    }
}

impl FlagSyntax {
    /// The only values, if they are listed.
    pub fn choices(&self) -> impl Iterator<Item = &'static str> + use<> {
        let list = if self.value.contains('|') { self.value } else { "" };
        list.split_terminator('|')
    }
}
