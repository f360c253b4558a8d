//! The bindings and varyings that stay in a module although no code uses them.

use rspirv::spirv::Decoration;

use super::fragment::Fragment;
use crate::ir::{GlobalId, Space};

impl Fragment<'_> {
    /// Declares those among an entry point's globals that it must list, so that the linker keeps them.
    pub fn kept_variables(&mut self, globals: &[GlobalId]) -> Vec<u32> {
        let (module, options) = (self.context.module, self.context.options);
        let is_kept =
            |&&id: &&GlobalId| options.keep_unused && !options.is_opencl() && module.globals[id].decoration.is_some();
        globals.iter().filter(is_kept).map(|&id| self.kept_variable(id)).collect()
    }

    fn kept_variable(&mut self, id: GlobalId) -> u32 {
        let is_idle = !self.globals.contains(&id) && !self.context.program.sharing.variables.contains_key(&id);
        let variable = self.global(id);
        // Outside compute shaders, a buffer that may be written needs a feature of the device.
        if is_idle && self.context.module.globals[id].space == Space::StorageBuffer {
            self.decorate(variable, Decoration::NonWritable, &[]);
        }
        variable
    }
}
