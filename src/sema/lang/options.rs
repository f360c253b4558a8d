//! The enums and the unions of `std.lang` that only analysis needs. The names are Zig's.

use crate::ir;
use crate::named::named_enum;

named_enum! {
    pub enum Signedness {
        Signed "signed",
        Unsigned "unsigned",
    }
}

named_enum! {
    pub enum AtomicOrder: ir::AtomicOrder {
        Unordered "unordered" => ir::AtomicOrder::Relaxed,
        Monotonic "monotonic" => ir::AtomicOrder::Relaxed,
        Acquire "acquire" => ir::AtomicOrder::Acquire,
        Release "release" => ir::AtomicOrder::Release,
        AcquireRelease "acq_rel" => ir::AtomicOrder::AcquireRelease,
        SequentiallyConsistent "seq_cst" => ir::AtomicOrder::SequentiallyConsistent,
    }
}

named_enum! {
    pub enum AtomicOperation: ir::AtomicOperator {
        Exchange "Xchg" => ir::AtomicOperator::Exchange,
        Add "Add" => ir::AtomicOperator::Add,
        Subtract "Sub" => ir::AtomicOperator::Subtract,
        And "And" => ir::AtomicOperator::And,
        Nand "Nand" => ir::AtomicOperator::Nand,
        Or "Or" => ir::AtomicOperator::Or,
        Xor "Xor" => ir::AtomicOperator::Xor,
        Maximum "Max" => ir::AtomicOperator::Maximum,
        Minimum "Min" => ir::AtomicOperator::Minimum,
    }
}

named_enum! {
    pub enum Reduction {
        And "And",
        Or "Or",
        Xor "Xor",
        Minimum "Min",
        Maximum "Max",
        Add "Add",
        Multiply "Mul",
    }
}

named_enum! {
    pub enum BranchHint {
        None "none",
        Likely "likely",
        Unlikely "unlikely",
        Cold "cold",
        Unpredictable "unpredictable",
    }
}

named_enum! {
    pub enum CallModifier {
        Auto "auto",
        NeverTail "never_tail",
        NeverInline "never_inline",
        NoSuspend "no_suspend",
        AlwaysTail "always_tail",
        AlwaysInline "always_inline",
        CompileTime "compile_time",
    }
}

named_enum! {
    pub enum FloatMode: ir::FloatMode {
        Strict "strict" => ir::FloatMode::Strict,
        Optimized "optimized" => ir::FloatMode::Fast,
    }
}

named_enum! {
    /// The calling conventions that select no stage.
    pub enum PlainConvention {
        Auto "auto",
        Inline "inline",
        Naked "naked",
        Device "spirv_device",
    }
}

named_enum! {
    pub enum DecorationKind {
        Location "location",
        Flat "flat",
        Descriptor "descriptor",
    }
}

named_enum! {
    /// The results of `@SpirvType` that are not opaque.
    pub enum TransparentKind {
        RuntimeArray "runtime_array",
    }
}

named_enum! {
    pub enum EnumMode {
        Exhaustive "exhaustive",
        Open "nonexhaustive",
    }
}

named_enum! {
    /// What `@typeInfo` can give.
    pub enum TypeClass {
        Type "type",
        Void "void",
        Bool "bool",
        Noreturn "noreturn",
        ComptimeInt "comptime_int",
        ComptimeFloat "comptime_float",
        Undefined "undefined",
        Null "null",
        EnumLiteral "enum_literal",
        Int "int",
        Float "float",
        Pointer "pointer",
        Array "array",
        Vector "vector",
        Optional "optional",
        ErrorUnion "error_union",
        ErrorSet "error_set",
        Function "fn",
        Gpu "spirv",
        Struct "struct",
        Union "union",
        Enum "enum",
        Opaque "opaque",
    }
}
