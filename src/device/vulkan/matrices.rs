//! Refuses cooperative matrices of a shape that the device does not have.

use ash::vk::{self, ComponentTypeKHR as Component};
use rspirv::spirv::CooperativeMatrixUse as Use;

use super::Device;
use crate::device::{DeviceError, Result};
use crate::spirv::reflect::{CooperativeMatrix, Reflection, Stage};

impl Device {
    /// `check_support` has found the extension, if the module has such a type.
    pub(super) fn check_matrices(&self, reflection: &Reflection, stage: &Stage) -> Result<()> {
        let (Some([width, ..]), false) = (stage.workgroup_size, reflection.cooperative_matrices.is_empty()) else {
            return Ok(());
        };
        let functions = ash::khr::cooperative_matrix::Instance::new(self.owner.entry, &self.owner.instance);
        // SAFETY: the physical device is of this instance, and has the extension.
        let products = unsafe { functions.get_physical_device_cooperative_matrix_properties(self.physical) }?;
        let offered: Vec<_> = products.iter().flat_map(operands).collect();
        if let Some(matrix) = reflection.cooperative_matrices.iter().find(|matrix| !offered.contains(matrix)) {
            let mut others: Vec<_> = offered.iter().filter(|other| other.usage == matrix.usage).map(describe).collect();
            others.sort();
            others.dedup();
            return Err(DeviceError::Unsupported(format!(
                "the device lacks a cooperative matrix of {} as {:?}; it has {}",
                describe(matrix),
                matrix.usage,
                others.join(", ")
            )));
        }
        let lanes = self.more_properties::<vk::PhysicalDeviceVulkan11Properties>().subgroup_size;
        if !width.is_multiple_of(lanes) {
            return Err(DeviceError::Unsupported(format!(
                "cooperative matrices need whole subgroups, which have {lanes} invocations, and a workgroup is {width} wide"
            )));
        }
        Ok(())
    }
}

/// The matrices of one multiplication that the device can do.
fn operands(product: &vk::CooperativeMatrixPropertiesKHR<'_>) -> impl Iterator<Item = CooperativeMatrix> + use<> {
    let all = [
        (product.a_type, product.m_size, product.k_size, Use::MatrixAKHR),
        (product.b_type, product.k_size, product.n_size, Use::MatrixBKHR),
        (product.c_type, product.m_size, product.n_size, Use::MatrixAccumulatorKHR),
        (product.result_type, product.m_size, product.n_size, Use::MatrixAccumulatorKHR),
    ];
    all.into_iter().filter_map(|(component, rows, columns, usage)| {
        let (is_float, bits) = match component {
            Component::FLOAT16 => (true, 16),
            Component::FLOAT32 => (true, 32),
            Component::FLOAT64 => (true, 64),
            Component::SINT8 | Component::UINT8 => (false, 8),
            Component::SINT16 | Component::UINT16 => (false, 16),
            Component::SINT32 | Component::UINT32 => (false, 32),
            Component::SINT64 | Component::UINT64 => (false, 64),
            _ => return None,
        };
        Some(CooperativeMatrix { is_float, bits, rows, columns, usage })
    })
}

fn describe(matrix: &CooperativeMatrix) -> String {
    format!("{}x{} {}{}", matrix.rows, matrix.columns, if matrix.is_float { 'f' } else { 'i' }, matrix.bits)
}
