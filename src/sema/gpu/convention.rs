//! Calling conventions, and the shader stages that they select.

use crate::ir::{DepthAssumption, MeshTopology, Stage};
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

    pub(super) fn stage(&mut self, convention: Value) -> Outcome<Stage> {
        let os = self.request.target.os;
        match self.variant(convention) {
            ("spirv_kernel", options) => Ok(Stage::Kernel { size: self.workgroup_size(options)? }),
            (name, _) if os == Os::OpenCl || !name.starts_with("spirv_") => {
                self.fail(format!("{} has no calling convention '.{name}'", self.request.target.triple()))
            }
            ("spirv_task", options) => Ok(Stage::Task { size: self.workgroup_size(options)? }),
            ("spirv_mesh", options) => self.mesh_stage(options),
            ("spirv_fragment", options) => self.fragment_stage(options),
            _ => Ok(Stage::Vertex),
        }
    }

    fn workgroup_size(&mut self, options: Value) -> Outcome<[u32; 3]> {
        let size = ["x", "y", "z"].map(|axis| self.option_number(options, axis));
        if size.contains(&0) { self.fail("each dimension of a workgroup must be at least 1") } else { Ok(size) }
    }

    fn mesh_stage(&mut self, options: Value) -> Outcome<Stage> {
        let [max_vertices, max_primitives] =
            ["max_vertices", "max_primitives"].map(|name| self.option_number(options, name));
        if max_vertices == 0 || max_primitives == 0 {
            return self.fail("'max_vertices' and 'max_primitives' must be at least 1");
        }
        let topology = match self.option_name(options, "stage_output") {
            "output_points" => MeshTopology::Points,
            "output_lines" => MeshTopology::Lines,
            _ => MeshTopology::Triangles,
        };
        Ok(Stage::Mesh { size: self.workgroup_size(options)?, topology, max_vertices, max_primitives })
    }

    fn fragment_stage(&mut self, options: Value) -> Outcome<Stage> {
        let pixel_centered_integer = self.flag(options, "pixel_centered_integer");
        if pixel_centered_integer && self.request.target.os != Os::OpenGl {
            return self.fail("only OpenGL has 'pixel_centered_integer'");
        }
        let depth = match self.option_name(options, "depth_assumption") {
            "greater" => DepthAssumption::Greater,
            "less" => DepthAssumption::Less,
            "unchanged" => DepthAssumption::Unchanged,
            _ => DepthAssumption::None,
        };
        Ok(Stage::Fragment { pixel_centered_integer, depth })
    }
}
