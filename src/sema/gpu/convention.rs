//! Calling conventions, and the shader stages that they select.

use crate::gpu::{Stage, StageOptions};
use crate::ir::{FragmentModes, MeshModes, Modes};
use crate::pool::{Convention, Value};
use crate::sema::{Outcome, Sema};
use crate::syntax::ast::Expr;
use crate::target::Os;

impl<'a> Sema<'a> {
    pub(in crate::sema) fn evaluate_convention(&mut self, node: Expr<'a>) -> Outcome<Convention> {
        let value = self.evaluate_lang(node, "CallingConvention")?;
        self.at(node.span, |sema| sema.convention(value))
    }

    pub(in crate::sema) fn convention(&mut self, value: Value) -> Outcome<Convention> {
        Ok(match self.variant(value).0 {
            "auto" => Convention::Auto,
            "inline" => Convention::Inline,
            "naked" => Convention::Naked,
            "spirv_device" => Convention::Device,
            _ => self.stage(value).map(|_| Convention::Entry(value))?,
        })
    }

    pub(in crate::sema) fn convention_value(&mut self, convention: Convention) -> Outcome<Value> {
        let name = match convention {
            Convention::Auto => "auto",
            Convention::Inline => "inline",
            Convention::Naked => "naked",
            Convention::Device => "spirv_device",
            Convention::Entry(value) => return Ok(value),
        };
        self.lang_union("CallingConvention", name, Value::VOID)
    }

    /// The stage that a calling convention selects, and its options.
    pub(super) fn stage(&mut self, convention: Value) -> Outcome<(Stage, Modes)> {
        let ((name, options), target) = (self.variant(convention), self.request.target);
        let Some(stage) = Stage::of_convention(name, target.os) else {
            return self.fail(format!("{} has no calling convention '.{name}'", target.triple()));
        };
        let mut modes = Modes::default();
        match stage.row().options {
            StageOptions::None => {}
            StageOptions::Fragment => modes.fragment = Some(self.fragment_modes(options)?),
            StageOptions::Workgroup => modes.workgroup = Some(self.workgroup_size(options)?),
            StageOptions::Mesh => {
                modes.mesh = Some(self.mesh_modes(options)?);
                modes.workgroup = Some(self.workgroup_size(options)?);
            }
        }
        Ok((stage, modes))
    }

    fn workgroup_size(&mut self, options: Value) -> Outcome<[u32; 3]> {
        let size = ["x", "y", "z"].map(|axis| self.option_number(options, axis));
        if size.contains(&0) { self.fail("each dimension of a workgroup must be at least 1") } else { Ok(size) }
    }

    fn mesh_modes(&mut self, options: Value) -> Outcome<MeshModes> {
        let [max_vertices, max_primitives] =
            ["max_vertices", "max_primitives"].map(|name| self.option_number(options, name));
        if max_vertices == 0 || max_primitives == 0 {
            return self.fail("'max_vertices' and 'max_primitives' must be at least 1");
        }
        Ok(MeshModes { topology: self.option_as(options, "stage_output")?, max_vertices, max_primitives })
    }

    fn fragment_modes(&mut self, options: Value) -> Outcome<FragmentModes> {
        let pixel_centered_integer = self.flag(options, "pixel_centered_integer");
        if pixel_centered_integer && self.request.target.os != Os::OpenGl {
            return self.fail("only OpenGL has 'pixel_centered_integer'");
        }
        Ok(FragmentModes { pixel_centered_integer, depth: self.option_as(options, "depth_assumption")? })
    }
}
