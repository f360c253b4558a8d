//! The names of enumerants and mask bits, and the operands that follow them.

use rspirv::dr::Operand;
use rspirv::spirv as spec;

use super::grammar::{LogicalOperand, OperandKind};

macro_rules! kinds {
    (values: $($value:ident)*; masks: $($mask:ident)*;) => {
        /// Whether an operand of this kind is a set of bits.
        pub fn is_mask(kind: OperandKind) -> bool {
            matches!(kind, $(OperandKind::$mask)|*)
        }

        /// An enumerant or one mask bit, in the form that knows its capabilities and extensions.
        pub fn operand(kind: OperandKind, value: u32) -> Option<Operand> {
            match kind {
                $(OperandKind::$value => spec::$value::from_u32(value).map(Operand::$value),)*
                $(OperandKind::$mask => spec::$mask::from_bits(value).map(Operand::$mask),)*
                _ => None,
            }
        }

        fn parse_exact(kind: OperandKind, name: &str) -> Option<u32> {
            match kind {
                $(OperandKind::$value => name.parse::<spec::$value>().ok().map(|value| value as u32),)*
                $(OperandKind::$mask => spec::$mask::all()
                    .iter_names()
                    .find(|(constant, _)| equal_letters(constant, name))
                    .map(|(_, bit)| bit.bits()),)*
                _ => None,
            }
        }

        fn rust_name(kind: OperandKind, value: u32) -> Option<String> {
            match kind {
                $(OperandKind::$value => spec::$value::from_u32(value).map(|value| format!("{value:?}")),)*
                $(OperandKind::$mask => {
                    spec::$mask::from_bits(value)?.iter_names().next().map(|(constant, _)| mask_spelling(constant))
                })*
                _ => None,
            }
        }
    };
}

kinds! {
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType FPRoundingMode
        FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType AccessQualifier HostAccessQualifier
        FunctionParameterAttribute Decoration BuiltIn Scope GroupOperation KernelEnqueueFlags Capability
        RayQueryIntersection RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType PackedVectorFormat
        CooperativeMatrixLayout CooperativeMatrixUse TensorClampMode InitializationModeQualifier LoadCacheControl
        StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding CooperativeVectorMatrixLayout ComponentType;
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics MemoryAccess
        KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands CooperativeMatrixOperands
        CooperativeMatrixReduce TensorAddressingOperands MatrixMultiplyAccumulateOperands TensorOperands;
}

/// The value of an enumerant or of one mask bit. `snake_case` is accepted beside the specification's spelling.
pub fn parse(kind: OperandKind, name: &str) -> Option<u32> {
    if is_mask(kind) && matches!(name, "None" | "NoneKHR" | "NoneARM" | "Relaxed" | "none") {
        return Some(0);
    }
    if kind == OperandKind::Dim {
        return parse_exact(
            kind,
            &format!("Dim{}", camel_case(name).replace("1d", "1D").replace("2d", "2D").replace("3d", "3D")),
        );
    }
    parse_exact(kind, name).or_else(|| parse_exact(kind, &camel_case(name)))
}

/// The specification's name for an enumerant or for one mask bit.
pub fn name(kind: OperandKind, value: u32) -> Option<String> {
    let name = rust_name(kind, value)?;
    Some(if kind == OperandKind::Dim { name["Dim".len()..].to_owned() } else { name })
}

/// The operands that follow an enumerant, or one bit of a mask.
pub fn parameters(kind: OperandKind, value: u32) -> Vec<LogicalOperand> {
    let operand = match kind {
        OperandKind::Decoration => spec::Decoration::from_u32(value).map(Operand::Decoration),
        OperandKind::ExecutionMode => spec::ExecutionMode::from_u32(value).map(Operand::ExecutionMode),
        OperandKind::ImageOperands => spec::ImageOperands::from_bits(value).map(Operand::ImageOperands),
        OperandKind::LoopControl => spec::LoopControl::from_bits(value).map(Operand::LoopControl),
        OperandKind::MemoryAccess => spec::MemoryAccess::from_bits(value).map(Operand::MemoryAccess),
        OperandKind::TensorOperands => spec::TensorOperands::from_bits(value).map(Operand::TensorOperands),
        OperandKind::TensorAddressingOperands => {
            spec::TensorAddressingOperands::from_bits(value).map(Operand::TensorAddressingOperands)
        }
        _ => None,
    };
    operand.map_or_else(Vec::new, |operand| operand.additional_operands())
}

/// The set bits of a mask, lowest first, which is the order of their parameters.
pub fn bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = mask & mask.wrapping_neg();
        mask ^= bit;
        (bit != 0).then_some(bit)
    })
}

fn equal_letters(left: &str, right: &str) -> bool {
    let letters = |text| str::bytes(text).filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    letters(left).eq(letters(right))
}

fn camel_case(name: &str) -> String {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    name.split('_').map(capitalise).collect()
}

/// Turns the name of a Rust constant back into the specification's.
fn mask_spelling(constant: &str) -> String {
    let word = |word: &str| match word {
        "KHR" | "EXT" | "NV" | "ARM" | "INTEL" | "ALTERA" | "NSZ" => word.to_owned(),
        "NAN" => "NaN".to_owned(),
        _ => camel_case(&word.to_ascii_lowercase()),
    };
    constant.split('_').map(word).collect()
}
