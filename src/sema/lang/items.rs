//! A row for each declaration of `std.lang` that the compiler uses.

use super::options::*;
use crate::gpu::{
    AddressSpace, DepthAssumption, Domain, GeometryInput, GeometryOutput, ImageAccess, ImageDepth, ImageDimensions,
    ImageFormat, ImageUsage, MeshTopology, Spacing, Winding,
};
use crate::named::{Named, named_enum};
use crate::pool::{Packing, PointerSize};

pub struct Row {
    pub names: Names,
    /// The embedded file that declares it, and how many parts of its path lead to that file. Going straight there
    /// spares a small shader a good part of its parsing.
    pub home: (&'static str, usize),
}

/// The names within an item that the compiler knows.
#[derive(Clone, Copy)]
pub enum Names {
    /// Of a struct: the fields, in the order in which the compiler reads and gives them. Any other has a default.
    Fields(&'static [&'static str]),
    /// Of an enum or a union: the variants of the Rust enum into which it is decoded.
    Variants(&'static [&'static str]),
}

const fn fields(names: &'static [&'static str]) -> Row {
    Row { names: Names::Fields(names), home: ("lang.zig", 0) }
}

const fn variants<T: Named>() -> Row {
    Row { names: Names::Variants(T::NAMES), home: ("lang.zig", 0) }
}

impl Row {
    /// Only those before a variant, where Zig lacks the rest.
    const fn before(self, position: usize) -> Self {
        let (Names::Fields(names) | Names::Variants(names)) = self.names;
        Self { names: Names::Variants(names.split_at(position).0), ..self }
    }

    const fn in_interface(self) -> Self {
        Self { home: ("lang/interface.zig", 0), ..self }
    }

    const fn in_spirv_type(self) -> Self {
        Self { home: ("lang/spirv_type.zig", 1), ..self }
    }
}

named_enum! {
    /// The name of each is its path from `std.lang`.
    pub enum Item: Row {
        AddressSpace "AddressSpace" => variants::<AddressSpace>().in_interface(),
        AtomicOrder "AtomicOrder" => variants::<AtomicOrder>(),
        AtomicOperation "AtomicRmwOp" => variants::<AtomicOperation>(),
        BranchHint "BranchHint" => variants::<BranchHint>(),
        CallModifier "CallModifier" => variants::<CallModifier>(),
        FloatMode "FloatMode" => variants::<FloatMode>(),
        Reduction "ReduceOp" => variants::<Reduction>().in_interface(),
        Signedness "Signedness" => variants::<Signedness>(),
        ExportOptions "ExportOptions" => fields(&["name"]),
        PrefetchOptions "PrefetchOptions" => fields(&[]),
        SourceLocation "SourceLocation" => fields(&["module", "file", "fn_name", "line", "column"]),
        StackTrace "StackTrace" => fields(&[]),

        /// Its other variants are in the table of stages.
        Convention "CallingConvention" => variants::<PlainConvention>().in_interface(),
        Workgroup "CallingConvention.SpirvKernelOptions" => fields(&["x", "y", "z"]).in_interface(),
        FragmentOptions "CallingConvention.SpirvFragmentOptions" => {
            fields(&["pixel_centered_integer", "depth_assumption"]).in_interface()
        },
        DepthAssumption "CallingConvention.SpirvFragmentOptions.DepthAssumption" => {
            variants::<DepthAssumption>().in_interface()
        },
        MeshOptions "CallingConvention.SpirvMeshOptions" => {
            fields(&["stage_output", "max_vertices", "max_primitives"]).in_interface()
        },
        MeshTopology "CallingConvention.SpirvMeshOptions.StageOutput" => variants::<MeshTopology>().in_interface(),
        PatchOptions "CallingConvention.SpirvPatchOptions" => fields(&["vertices"]).in_interface(),
        TessellationOptions "CallingConvention.SpirvTessellationOptions" => {
            fields(&["domain", "spacing", "order", "point_mode"]).in_interface()
        },
        Domain "CallingConvention.SpirvTessellationOptions.Domain" => variants::<Domain>().in_interface(),
        Spacing "CallingConvention.SpirvTessellationOptions.Spacing" => variants::<Spacing>().in_interface(),
        Winding "CallingConvention.SpirvTessellationOptions.Order" => variants::<Winding>().in_interface(),
        GeometryOptions "CallingConvention.SpirvGeometryOptions" => {
            fields(&["input", "output", "max_vertices", "invocations"]).in_interface()
        },
        GeometryInput "CallingConvention.SpirvGeometryOptions.Input" => variants::<GeometryInput>().in_interface(),
        GeometryOutput "CallingConvention.SpirvGeometryOptions.Output" => variants::<GeometryOutput>().in_interface(),

        ExternOptions "ExternOptions" => fields(&["name", "decoration"]).in_interface(),
        Decoration "ExternOptions.Decoration" => variants::<DecorationKind>().in_interface(),
        Descriptor "ExternOptions.Decoration.Descriptor" => fields(&["set", "binding"]).in_interface(),

        /// Its other variants are in the table of opaque types.
        GpuType "Type.Spirv" => variants::<TransparentKind>().in_spirv_type(),
        Image "Type.Spirv.Image" => {
            fields(&["usage", "format", "dim", "depth", "access", "arrayed", "multisampled"]).in_spirv_type()
        },
        ImageUsage "Type.Spirv.Image.Usage" => variants::<ImageUsage>().in_spirv_type(),
        ImageFormat "Type.Spirv.Image.Format" => {
            variants::<ImageFormat>().before(ImageFormat::Rg32f as usize).in_spirv_type()
        },
        ImageDimensions "Type.Spirv.Image.Dimensionality" => {
            variants::<ImageDimensions>().before(ImageDimensions::Buffer as usize).in_spirv_type()
        },
        ImageDepth "Type.Spirv.Image.Depth" => variants::<ImageDepth>().in_spirv_type(),
        ImageAccess "Type.Spirv.Image.Access" => variants::<ImageAccess>().in_spirv_type(),

        TypeInfo "Type" => variants::<TypeClass>(),
        Int "Type.Int" => fields(&["signedness", "bits"]),
        Float "Type.Float" => fields(&["bits"]),
        Pointer "Type.Pointer" => fields(&["size", "attrs", "child", "sentinel_ptr"]),
        PointerSize "Type.Pointer.Size" => variants::<PointerSize>(),
        PointerAttributes "Type.Pointer.Attributes" => fields(&["const", "volatile", "allowzero", "addrspace", "align"]),
        Array "Type.Array" => fields(&["len", "child", "sentinel_ptr"]),
        Vector "Type.Vector" => fields(&["len", "child"]),
        Optional "Type.Optional" => fields(&["child"]),
        ErrorUnion "Type.ErrorUnion" => fields(&["error_set", "payload"]),
        ErrorSet "Type.ErrorSet" => fields(&["error_names"]),
        Function "Type.Fn" => fields(&["attrs", "is_generic", "return_type", "param_types", "param_attrs"]),
        FunctionAttributes "Type.Fn.Attributes" => fields(&["callconv", "varargs"]),
        ParameterAttributes "Type.Fn.ParamAttributes" => fields(&["noalias"]),
        Packing "Type.ContainerLayout" => variants::<Packing>(),
        Struct "Type.Struct" => fields(&[
            "is_tuple", "layout", "backing_integer", "field_names", "field_types", "field_attrs", "decl_names",
        ]),
        StructField "Type.Struct.FieldAttributes" => fields(&["align", "comptime", "default_value_ptr"]),
        Union "Type.Union" => fields(&[
            "tag_type", "layout", "backing_integer", "field_names", "field_types", "field_attrs", "decl_names",
        ]),
        UnionField "Type.Union.FieldAttributes" => fields(&["align"]),
        Enum "Type.Enum" => fields(&["tag_type", "mode", "field_names", "field_values", "decl_names"]),
        EnumMode "Type.Enum.Mode" => variants::<EnumMode>(),
        Opaque "Type.Opaque" => fields(&["decl_names"]),
    }
}

impl Item {
    /// The fields or the variants that the compiler knows.
    pub fn names(self) -> &'static [&'static str] {
        let (Names::Fields(names) | Names::Variants(names)) = self.row().names;
        names
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::gpu::{OpaqueKind, Stage};

    /// An enum must match exactly, since its literals are decoded without a look at the library.
    #[test]
    fn the_embedded_library_has_every_item() {
        let mut checks = String::new();
        for &item in Item::ALL {
            let (ty, mut names) = (format!("lang.{}", item.name()), item.names().to_vec());
            match item {
                Item::Convention => names.extend(Stage::ALL.iter().map(|stage| stage.row().convention)),
                Item::GpuType => names.extend(&OpaqueKind::NAMES[..OpaqueKind::AccelerationStructure as usize]),
                _ => {}
            }
            for name in &names {
                writeln!(checks, r#"if (!@hasField({ty}, "{name}")) @compileError("{ty} lacks {name}");"#).unwrap();
            }
            let has_more = format!(
                r#"@typeInfo({ty}) == .@"enum" and @typeInfo({ty}).@"enum".field_names.len != {}"#,
                names.len()
            );
            writeln!(checks, r#"if ({has_more}) @compileError("{ty} has more");"#).unwrap();
        }
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("main.zig");
        std::fs::write(&path, format!("const lang = @import(\"std\").lang;\ncomptime {{ {checks} }}")).unwrap();
        let diagnostics = crate::check(&crate::Options::new(path), &crate::FileSystem).diagnostics;
        assert!(diagnostics.is_empty(), "{diagnostics:?}");
    }
}
