//! The names of Zig's builtin functions.

macro_rules! builtins {
    ($($variant:ident $name:literal $arity:expr,)*) => {
        /// A function whose name begins with `@`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($variant,)*
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Looks up a name that is given without its `@`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name without its `@`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// How many arguments a call has, if that is fixed.
            pub fn arity(self) -> Option<usize> {
                match self {
                    $(Self::$variant => $arity,)*
                }
            }
        }
    };
}

builtins! {
    Abs "abs" Some(1),
    AddrSpaceCast "addrSpaceCast" Some(1),
    AddWithOverflow "addWithOverflow" Some(2),
    AlignCast "alignCast" Some(1),
    AlignOf "alignOf" Some(1),
    As "as" Some(2),
    AtomicLoad "atomicLoad" Some(3),
    AtomicRmw "atomicRmw" Some(5),
    AtomicStore "atomicStore" Some(4),
    BackingInt "backingInt" Some(1),
    BitCast "bitCast" Some(1),
    BitOffsetOf "bitOffsetOf" Some(2),
    BitReverse "bitReverse" Some(1),
    BitSizeOf "bitSizeOf" Some(1),
    BranchHint "branchHint" Some(1),
    Breakpoint "breakpoint" Some(0),
    ByteSwap "byteSwap" Some(1),
    Call "call" Some(3),
    Ceil "ceil" Some(1),
    Clz "clz" Some(1),
    CmpxchgStrong "cmpxchgStrong" Some(6),
    CmpxchgWeak "cmpxchgWeak" Some(6),
    CompileError "compileError" Some(1),
    CompileLog "compileLog" None,
    ConstCast "constCast" Some(1),
    Cos "cos" Some(1),
    Ctz "ctz" Some(1),
    CVaArg "cVaArg" Some(2),
    CVaCopy "cVaCopy" Some(1),
    CVaEnd "cVaEnd" Some(1),
    CVaStart "cVaStart" Some(0),
    DisableInstrumentation "disableInstrumentation" Some(0),
    DisableIntrinsics "disableIntrinsics" Some(0),
    DivCeil "divCeil" Some(2),
    DivExact "divExact" Some(2),
    DivFloor "divFloor" Some(2),
    DivTrunc "divTrunc" Some(2),
    EmbedFile "embedFile" Some(1),
    Enum "Enum" Some(4),
    EnumFromInt "enumFromInt" Some(1),
    EnumLiteral "EnumLiteral" Some(0),
    ErrorCast "errorCast" Some(1),
    ErrorFromInt "errorFromInt" Some(1),
    ErrorName "errorName" Some(1),
    ErrorReturnTrace "errorReturnTrace" Some(0),
    Exp "exp" Some(1),
    Exp2 "exp2" Some(1),
    Export "export" Some(2),
    Extern "extern" Some(2),
    Field "field" Some(2),
    FieldParentPtr "fieldParentPtr" Some(2),
    FieldType "FieldType" Some(2),
    FloatCast "floatCast" Some(1),
    FloatFromInt "floatFromInt" Some(1),
    Floor "floor" Some(1),
    Fn "Fn" Some(4),
    Frame "frame" Some(0),
    FrameType "Frame" Some(1),
    FrameAddress "frameAddress" Some(0),
    FromBackingInt "fromBackingInt" Some(1),
    HasDecl "hasDecl" Some(2),
    HasField "hasField" Some(2),
    Import "import" Some(1),
    InComptime "inComptime" Some(0),
    Int "Int" Some(2),
    IntCast "intCast" Some(1),
    IntFromBool "intFromBool" Some(1),
    IntFromEnum "intFromEnum" Some(1),
    IntFromError "intFromError" Some(1),
    IntFromFloat "intFromFloat" Some(1),
    IntFromPtr "intFromPtr" Some(1),
    Log "log" Some(1),
    Log10 "log10" Some(1),
    Log2 "log2" Some(1),
    Max "max" None,
    Memcpy "memcpy" Some(2),
    Memmove "memmove" Some(2),
    Memset "memset" Some(2),
    Min "min" None,
    Mod "mod" Some(2),
    MulAdd "mulAdd" Some(4),
    MulWithOverflow "mulWithOverflow" Some(2),
    OffsetOf "offsetOf" Some(2),
    Panic "panic" Some(1),
    Pointer "Pointer" Some(4),
    PopCount "popCount" Some(1),
    Prefetch "prefetch" Some(2),
    PtrCast "ptrCast" Some(1),
    PtrFromInt "ptrFromInt" Some(1),
    Reduce "reduce" Some(2),
    Rem "rem" Some(2),
    ReturnAddress "returnAddress" Some(0),
    Round "round" Some(1),
    Select "select" Some(4),
    SetEvalBranchQuota "setEvalBranchQuota" Some(1),
    SetFloatMode "setFloatMode" Some(1),
    SetRuntimeSafety "setRuntimeSafety" Some(1),
    ShlExact "shlExact" Some(2),
    ShlWithOverflow "shlWithOverflow" Some(2),
    ShrExact "shrExact" Some(2),
    Shuffle "shuffle" Some(4),
    Sin "sin" Some(1),
    SizeOf "sizeOf" Some(1),
    SpirvType "SpirvType" Some(1),
    Splat "splat" Some(1),
    Sqrt "sqrt" Some(1),
    Src "src" Some(0),
    Struct "Struct" Some(5),
    SubWithOverflow "subWithOverflow" Some(2),
    TagName "tagName" Some(1),
    Tan "tan" Some(1),
    This "This" Some(0),
    Trap "trap" Some(0),
    Trunc "trunc" Some(1),
    Truncate "truncate" Some(1),
    Tuple "Tuple" Some(1),
    TypeInfo "typeInfo" Some(1),
    TypeName "typeName" Some(1),
    TypeOf "TypeOf" None,
    Union "Union" Some(5),
    UnionInit "unionInit" Some(3),
    Vector "Vector" Some(2),
    VolatileCast "volatileCast" Some(1),
    WasmMemoryGrow "wasmMemoryGrow" Some(2),
    WasmMemorySize "wasmMemorySize" Some(1),
    WorkGroupId "workGroupId" Some(1),
    WorkGroupSize "workGroupSize" Some(1),
    WorkItemId "workItemId" Some(1),
}
