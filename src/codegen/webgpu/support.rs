//! The part of SPIR-V that wgpu takes. Each check does nothing without the profile.

use rspirv::spirv::{Capability, GlslStd450Op as Glsl, GroupOperation, Op};

use super::constants::special_bits;
use crate::codegen::fragment::Fragment;
use crate::diagnostic::Error;
use crate::ir::Function;
use crate::spirv::{Instruction, Section};

const EXTENSIONS: [&str; 5] = [
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_16bit_storage",
    "SPV_KHR_multiview",
    "SPV_KHR_fragment_shader_barycentric",
    "SPV_EXT_shader_atomic_float_add",
];

/// Of GLSL.std.450.
const LACKING_FUNCTIONS: [Glsl; 5] =
    [Glsl::Modf, Glsl::Frexp, Glsl::IMix, Glsl::PackDouble2x32, Glsl::UnpackDouble2x32];

fn has_capability(capability: Capability) -> bool {
    use Capability::*;
    let is_numeric = matches!(capability, Float16 | Float64 | Int64 | Int64Atomics | AtomicFloat32AddEXT);
    let is_of_images =
        matches!(capability, ImageQuery | Sampled1D | Image1D | SampledCubeArray | StorageImageExtendedFormats);
    // `Geometry` is for a fragment shader's `primitive_id`.
    let is_of_stages = matches!(
        capability,
        ClipDistance | DerivativeControl | FragmentBarycentricKHR | Geometry | MultiView | SampleRateShading
    );
    let is_of_subgroups = (GroupNonUniform..=GroupNonUniformShuffleRelative).contains(&capability);
    matches!(capability, Shader | Matrix) || is_numeric || is_of_images || is_of_stages || is_of_subgroups
}

/// What a capability that WebGPU lacks is for in a user's terms, and what to do without it.
fn purpose(capability: Capability) -> Option<(&'static str, &'static str)> {
    use Capability::*;
    Some(match capability {
        PhysicalStorageBufferAddresses => ("device addresses", "bind a buffer, and keep an index"),
        SignedZeroInfNanPreserve => ("strict float mode", "use the mode 'fused' or 'fast'"),
        StorageImageReadWithoutFormat | StorageImageWriteWithoutFormat => {
            ("storage images of an unknown format", "declare the image's format")
        }
        SampledBuffer | ImageBuffer => ("texel buffers", "use a storage buffer"),
        InputAttachment => ("subpasses", "fetch from a texture"),
        DemoteToHelperInvocation => ("'demote'", "use 'discard'"),
        StorageInputOutput16 => ("inputs and outputs of 16 bits", "pass an 'f32'"),
        ImageGatherExtended => ("offsets that are chosen at run time", "add it to the coordinate"),
        _ => return None,
    })
}

/// Whether WebGPU has an instruction of a function, as far as the capabilities do not say. The ranges are of opcodes.
fn has_operation(op: Op) -> bool {
    use Op::*;
    let ranges = [
        Load..=CopyMemory,
        AccessChain..=InBoundsAccessChain,
        VectorExtractDynamic..=Transpose,
        SampledImage..=Image,
        ImageQuerySizeLod..=ImageQuerySize,
        ImageQueryLevels..=FConvert,
        Bitcast..=Dot,
        Any..=IsInf,
        LogicalEqual..=BitCount,
        DPdx..=FwidthCoarse,
        ControlBarrier..=AtomicXor,
        Phi..=Unreachable,
        GroupNonUniformAll..=GroupNonUniformAny,
        GroupNonUniformBroadcast..=GroupNonUniformBallot,
        GroupNonUniformShuffle..=GroupNonUniformLogicalXor,
    ];
    matches!(op, Undef | Line | NoLine | ExtInst | FunctionCall | Variable | ArrayLength | AtomicFAddEXT)
        || ranges.iter().any(|range| range.contains(&op))
}

/// Whether a subgroup operation is a scan of anything but sums and products.
fn is_lacking_scan(op: Op, operands: &[u32]) -> bool {
    (Op::GroupNonUniformSMin..=Op::GroupNonUniformLogicalXor).contains(&op)
        && operands.get(1) != Some(&(GroupOperation::Reduce as u32))
}

impl Fragment<'_> {
    pub fn check_webgpu_capability(&mut self, capability: Capability) {
        if !self.context.options.is_webgpu() || has_capability(capability) {
            return;
        }
        match purpose(capability) {
            Some((what, help)) => self.fail(Error::new(self.span, format!("WebGPU has no {what}")).help(help)),
            None => self.fail_on_webgpu(&format!("the capability {capability:?}")),
        }
    }

    pub fn check_webgpu_extension(&mut self, name: &str) {
        if self.context.options.is_webgpu() && !EXTENSIONS.contains(&name) {
            self.fail_on_webgpu(&format!("the extension {name}"));
        }
    }

    /// For an instruction of a function. The operands are those after the result.
    #[inline]
    pub fn check_webgpu_operation(&mut self, op: Op, operands: &[u32]) {
        if self.context.options.is_webgpu()
            && let Some(what) = self.lacking_operation(op, operands)
        {
            self.fail_on_webgpu(&what);
        }
    }

    fn lacking_operation(&self, op: Op, operands: &[u32]) -> Option<String> {
        match (op, operands) {
            (Op::ImageTexelPointer, _) => Some("an atomic operation on an image".into()),
            // naga would compute it in floats.
            (Op::SMod, _) => Some("'OpSMod'".into()),
            _ if !has_operation(op) => Some(format!("'Op{op:?}'")),
            _ if is_lacking_scan(op, operands) => Some("a scan that neither adds nor multiplies".into()),
            (Op::ExtInst, &[_, number, ..]) => {
                let function = Glsl::from_u32(number)?;
                LACKING_FUNCTIONS.contains(&function).then(|| format!("the function {function:?}"))
            }
            _ => None,
        }
    }

    /// For a statement of assembly, which may also be a declaration.
    pub fn check_webgpu_statement(&mut self, statement: Instruction) {
        let (Some(op), true) = (statement.op(), self.context.options.is_webgpu()) else { return };
        let is_handle =
            |ty| matches!(self.definition(ty), Some((Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler, _)));
        match (op, statement.operands()) {
            (Op::TypeArray | Op::TypeRuntimeArray, &[_, element, ..]) if is_handle(element) => {
                self.fail_on_webgpu("an array of descriptors");
            }
            (Op::SpecConstantOp | Op::ExecutionModeId | Op::DecorateId, _) => {
                self.fail_on_webgpu(&format!("'Op{op:?}'"))
            }
            _ if Section::of(op).is_some() => {}
            (_, operands) => self.check_webgpu_operation(op, operands.get(2..).unwrap_or_default()),
        }
    }

    /// The passes have inlined every such function that they can.
    pub fn check_webgpu_signature(&mut self, function: &Function) {
        if self.context.options.is_webgpu() && function.passes_handle(self.context.module) {
            let error = Error::new(self.span, "on WebGPU, a function that takes or returns an image must be inlined");
            self.fail(error.help("pass a pointer to the image, or call the function directly and without 'noinline'"));
        }
    }

    /// For a specialization constant with this number, and the id of its default.
    pub fn check_webgpu_specialization(&mut self, default: u32, number: u32) {
        if !self.context.options.is_webgpu() {
            return;
        }
        if u16::try_from(number).is_err() {
            self.fail_on_webgpu("a specialization constant whose id is above 65535");
        }
        if let Some((Op::Constant, &[ty, ref words @ ..])) = self.definition(default)
            && let Some((Op::TypeFloat, &[width, ..])) = self.definition(ty)
            && special_bits(width, words).is_some()
        {
            self.fail_on_webgpu("a specialization constant that is not finite");
        }
    }

    fn fail_on_webgpu(&mut self, what: &str) {
        self.fail(Error::new(self.span, format!("this needs {what}, which WebGPU does not have")));
    }
}
