//! Atomic operations, whose features go by the memory, the type and the operation.

use rspirv::spirv::{Capability, Op, StorageClass};

use super::Finder;
use crate::spirv::reflect::{ScalarKind, TypeKind};

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Integer,
    /// A load, a store or an exchange of a float.
    Move,
    Add,
    MinMax,
}

struct Row {
    operation: Operation,
    bits: u32,
    capability: Option<Capability>,
    extension: Option<&'static str>,
    /// For buffers, workgroup memory and images. Images have only some of them.
    features: [&'static str; 3],
}

const FLOAT: Option<&str> = Some("VK_EXT_shader_atomic_float");
const FLOAT2: Option<&str> = Some("VK_EXT_shader_atomic_float2");

macro_rules! rows {
    ($($operation:ident $bits:literal $name:literal $extension:ident $($capability:ident)?;)*) => {
        &[$(Row {
            operation: Operation::$operation,
            bits: $bits,
            capability: [$(Capability::$capability)?].first().copied(),
            extension: $extension,
            features: [concat!("shaderBuffer", $name), concat!("shaderShared", $name), concat!("shaderImage", $name)],
        }),*]
    };
}

const ROWS: &[Row] = rows! {
    Integer 64 "Int64Atomics" None Int64Atomics;
    Move 16 "Float16Atomics" FLOAT2;
    Move 32 "Float32Atomics" FLOAT;
    Move 64 "Float64Atomics" FLOAT;
    Add 16 "Float16AtomicAdd" FLOAT2 AtomicFloat16AddEXT;
    Add 32 "Float32AtomicAdd" FLOAT AtomicFloat32AddEXT;
    Add 64 "Float64AtomicAdd" FLOAT AtomicFloat64AddEXT;
    MinMax 16 "Float16AtomicMinMax" FLOAT2 AtomicFloat16MinMaxEXT;
    MinMax 32 "Float32AtomicMinMax" FLOAT2 AtomicFloat32MinMaxEXT;
    MinMax 64 "Float64AtomicMinMax" FLOAT2 AtomicFloat64MinMaxEXT;
};

pub fn extension_of_feature(feature: &str) -> Option<&'static str> {
    ROWS.iter().find(|row| row.features.contains(&feature))?.extension
}

impl Finder<'_> {
    /// The feature that an operation needs, given the type of its pointer.
    pub(super) fn atomic_feature(&self, op: Op, pointer: u32) -> Option<&'static str> {
        let &TypeKind::Pointer { class, pointee } = self.kind(pointer)? else { return None };
        let TypeKind::Scalar { kind, bits } = self.types.get(pointee?).kind else { return None };
        let operation = match op {
            Op::AtomicFAddEXT => Operation::Add,
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => Operation::MinMax,
            _ if kind == ScalarKind::Float => Operation::Move,
            _ => Operation::Integer,
        };
        let [buffer, shared, image] = ROWS.iter().find(|row| (row.operation, row.bits) == (operation, bits))?.features;
        Some(match class? {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => shared,
            StorageClass::Image => image,
            _ => buffer,
        })
    }

    /// A capability needs one of its features even if nothing uses it.
    pub(super) fn atomic_capability(&mut self, capability: Capability) {
        if let Some(row) = ROWS.iter().find(|row| row.capability == Some(capability))
            && !row.features.iter().any(|feature| self.needs.features.contains(feature))
        {
            self.need(row.features[0]);
        }
    }
}
