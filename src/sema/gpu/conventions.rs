//! Calling conventions, and the shader stages that they select.

use crate::gpu::{Stage, StageOptions};
use crate::ir::{FragmentModes, GeometryModes, MeshModes, Modes, TessellationModes};
use crate::named::Named;
use crate::pool::{Convention, Value};
use crate::sema::lang::Item;
use crate::sema::lang::options::PlainConvention;
use crate::sema::{Body, Outcome};
use crate::syntax::ast::Expr;
use crate::target::Os;

impl<'a> Body<'_, 'a> {
    /// The operand of `callconv`.
    pub fn evaluate_convention(&mut self, node: Expr<'a>) -> Outcome<Convention> {
        let value = self.evaluate_lang(node, Item::Convention)?;
        self.at(node.span, |this| this.convention(value))
    }

    /// Decodes a `std.lang.CallingConvention`, which the target must have.
    pub fn convention(&mut self, value: Value) -> Outcome<Convention> {
        Ok(match PlainConvention::from_name(self.variant(value)?.0) {
            Some(PlainConvention::Auto) => Convention::Auto,
            Some(PlainConvention::Inline) => Convention::Inline,
            Some(PlainConvention::Naked) => Convention::Naked,
            Some(PlainConvention::Device) => Convention::Device,
            None => self.stage(value).map(|_| Convention::Entry(value))?,
        })
    }

    /// The inverse of [`convention`](Self::convention).
    pub fn convention_value(&mut self, convention: Convention) -> Outcome<Value> {
        let plain = match convention {
            Convention::Auto => PlainConvention::Auto,
            Convention::Inline => PlainConvention::Inline,
            Convention::Naked => PlainConvention::Naked,
            Convention::Device => PlainConvention::Device,
            Convention::Entry(value) => return Ok(value),
        };
        self.lang_union(Item::Convention, plain, Value::VOID)
    }

    /// The stage that a calling convention selects, and its options.
    pub fn stage(&mut self, convention: Value) -> Outcome<(Stage, Modes)> {
        let ((name, options), target) = (self.variant(convention)?, self.program.target);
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
            StageOptions::Patch => {
                let [vertices] = self.read_fields(options, Item::PatchOptions)?;
                modes.patch = Some(self.read_count(vertices, "vertices")?);
            }
            StageOptions::Tessellation => modes.tessellation = Some(self.tessellation_modes(options)?),
            StageOptions::Geometry => modes.geometry = Some(self.geometry_modes(options)?),
        }
        Ok((stage, modes))
    }

    fn read_count(&mut self, value: Value, name: &str) -> Outcome<u32> {
        match self.read_number(value)? {
            0 => self.fail(format!("'{name}' must be at least 1")),
            count => Ok(count),
        }
    }

    fn tessellation_modes(&mut self, options: Value) -> Outcome<TessellationModes> {
        let [domain, spacing, order, point_mode] = self.read_fields(options, Item::TessellationOptions)?;
        Ok(TessellationModes {
            domain: self.decode(domain)?,
            spacing: self.decode(spacing)?,
            winding: self.decode(order)?,
            makes_points: self.read_flag(point_mode)?,
        })
    }

    fn geometry_modes(&mut self, options: Value) -> Outcome<GeometryModes> {
        let [input, output, vertices, invocations] = self.read_fields(options, Item::GeometryOptions)?;
        Ok(GeometryModes {
            input: self.decode(input)?,
            output: self.decode(output)?,
            max_vertices: self.read_count(vertices, "max_vertices")?,
            invocations: self.read_count(invocations, "invocations")?,
        })
    }

    fn workgroup_size(&mut self, options: Value) -> Outcome<[u32; 3]> {
        let [x, y, z] = self.read_fields(options, Item::Workgroup)?;
        let size = [self.read_number(x)?, self.read_number(y)?, self.read_number(z)?];
        if size.contains(&0) { self.fail("each dimension of a workgroup must be at least 1") } else { Ok(size) }
    }

    fn mesh_modes(&mut self, options: Value) -> Outcome<MeshModes> {
        let [topology, vertices, primitives] = self.read_fields(options, Item::MeshOptions)?;
        let (max_vertices, max_primitives) = (self.read_number(vertices)?, self.read_number(primitives)?);
        if max_vertices == 0 || max_primitives == 0 {
            return self.fail("'max_vertices' and 'max_primitives' must be at least 1");
        }
        Ok(MeshModes { topology: self.decode(topology)?, max_vertices, max_primitives })
    }

    fn fragment_modes(&mut self, options: Value) -> Outcome<FragmentModes> {
        let [is_centered, depth] = self.read_fields(options, Item::FragmentOptions)?;
        let pixel_centered_integer = self.read_flag(is_centered)?;
        if pixel_centered_integer && self.program.target.os != Os::OpenGl {
            return self.fail("only OpenGL has 'pixel_centered_integer'");
        }
        // Zig's own options lack this one.
        let early_tests = self.read_field(options, "early_fragment_tests")? == Some(Value::TRUE);
        Ok(FragmentModes { pixel_centered_integer, depth: self.decode(depth)?, early_tests })
    }
}
