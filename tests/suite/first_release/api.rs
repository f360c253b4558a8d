//! Its Rust API. Much of the test is that this compiles: a match without a last arm, or a struct that is built or taken
//! apart whole, breaks if its type gains a variant or a field.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use zspv::device::{
    Address, Api, Device, DeviceError, Draw, Filter, Geometry, Image, Inputs, Resource, Shader, TexelFormat,
    VertexAttribute,
};
use zspv::spirv::reflect::{DescriptorType, Reflection, ScalarKind, TypeIndex, TypeKind};
use zspv::spirv::{
    ByteOrder, Capability, DecodeError, ExecutionModel, LinkOptions, Module, Op, Section, Version, link,
};
use zspv::{BlockLayout, FileSystem, NamedModule, Optimize, Options, Os, Position, Severity, SourceProvider, Target};

use crate::support::{device, path, to_bytes, to_words};

/// The files of the repository, with a `config.zig` of its own.
struct Provider;

impl SourceProvider for Provider {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.ends_with("config.zig") { Ok(b"pub const width = 2;".into()) } else { FileSystem.read(path) }
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }
}

fn compile(name: &str) -> Module {
    let mut options = Options::new(path("tests/first_release").join(name));
    options.add_import("config", "config.zig");
    options.modules.push(NamedModule { name: "unused".into(), path: "unused.zig".into(), imports: Vec::new() });
    options.target = Target::parse("spirv32-vulkan", Some("vulkan_v1_2")).unwrap();
    (options.optimize, options.layout, options.jobs) = (Optimize::Fast, BlockLayout::Std430, 1.try_into().ok());
    (options.strip, options.library, options.explain, options.keep_ir) = (false, false, true, true);
    let compilation = zspv::compile(&options, &Provider);
    assert!(!compilation.has_errors() && compilation.ir.is_some() && compilation.files.contains(&options.root.path));
    compilation.module.unwrap()
}

#[test]
fn targets_and_diagnostics() {
    let target = Target::default();
    let name = match target.os() {
        Os::Vulkan => Os::Vulkan.name(),
        Os::OpenGl | Os::OpenCl => "another",
    };
    assert_eq!((name, target.triple().as_str()), ("vulkan", "spirv32-vulkan"));
    let _: Box<dyn std::error::Error> = Box::<zspv::TargetError>::new(Target::parse("x86", None).unwrap_err());
    let (Optimize::Debug | Optimize::Safe | Optimize::Fast | Optimize::Small) = Optimize::default();
    let (BlockLayout::Standard | BlockLayout::Std430 | BlockLayout::Scalar) = BlockLayout::default();

    let compilation = zspv::check(&Options::new(path("tests/first_release/wrong.zig")), &FileSystem);
    let error = &compilation.diagnostics[0];
    let location = error.location.as_ref().unwrap();
    assert_eq!((error.severity, error.notes[0].severity.name()), (Severity::Error, "note"));
    assert_eq!(
        [location.position, location.start, location.end],
        [9, 9, 14].map(|column| Position { line: 4, column })
    );
    assert!(error.to_string().starts_with(&format!("{}:4:9: error: {}", location.path.display(), error.message)));
    assert!(error.render(false).contains("_ = valeu;"));
}

#[test]
fn modules() {
    let module = Module::decode(&compile("scale.zig").encode()).unwrap();
    assert_eq!((module.version, module.version.major(), module.byte_order), (Version::v1(5), 1, ByteOrder::Little));
    assert_eq!(module.to_words()[2..4], [module.generator, module.bound()]);
    assert_eq!(
        Section::ALL.map(|section| module.section(section).count()).iter().sum::<usize>(),
        module.instructions().count()
    );
    assert!(module.capabilities().any(|capability| capability == Capability::Shader));
    let (entry, function) = (module.entry_points().next().unwrap(), module.functions().next().unwrap());
    assert_eq!(
        (entry.name.as_str(), entry.model, entry.function),
        ("main", Some(ExecutionModel::GLCompute), function.id())
    );
    assert_eq!((function.definition.op(), function.definition.result()), (Some(Op::Function), Some(function.id())));
    assert!(function.blocks().flat_map(|block| block.instructions).any(|instruction| instruction.is(Op::Store)));
    assert!(module.disassemble().contains("OpEntryPoint"));
    assert_eq!(Module::decode(&[0; 4]).map_err(|DecodeError { offset, .. }| offset), Err(0));

    let options = LinkOptions { library: false };
    assert_eq!(link(&[module.clone(), compile("draw.zig")], options).unwrap().entry_points().count(), 3);
    assert_eq!(link(&[module.clone(), module], LinkOptions::default()).unwrap_err().modules, [0, 1]);
}

/// Takes apart every kind of type that there was.
fn describe(reflection: &Reflection, ty: TypeIndex) -> String {
    match &reflection[ty].kind {
        TypeKind::Scalar { kind: ScalarKind::Float, bits } => format!("f{bits}"),
        TypeKind::Scalar { kind: ScalarKind::Bool | ScalarKind::Unsigned | ScalarKind::Signed, bits } => {
            format!("u{bits}")
        }
        TypeKind::Vector { element, length } | TypeKind::Matrix { column: element, columns: length } => {
            format!("{length}x{}", describe(reflection, *element))
        }
        TypeKind::Array { element, length, stride } => {
            format!("{length:?} {stride:?} {}", describe(reflection, *element))
        }
        TypeKind::Struct { members } => members
            .iter()
            .map(|member| format!("({} {:?} {})", member.name, member.offset, describe(reflection, member.ty)))
            .collect(),
        TypeKind::Pointer { class: _, pointee: _ }
        | TypeKind::Image { dimension: _, format: _, arrayed: _, multisampled: _, sampled: _ }
        | TypeKind::SampledImage { image: _ }
        | TypeKind::Sampler
        | TypeKind::AccelerationStructure => reflection.types[ty.0].name.clone(),
        _ => "other".into(),
    }
}

#[test]
fn reflection() {
    let reflection = compile("scale.zig").reflect();
    let (points, constant) = (&reflection.resources[0], &reflection.specialization_constants[0]);
    assert_eq!((points.set, points.binding, points.count, points.is_read_only), (1, 2, Some(1), false));
    assert_eq!((points.descriptor_type, points.variable.name.as_str()), (DescriptorType::StorageBuffer, "points"));
    let expected = "(items Some(0) None Some(16) (at Some(0) 2xf32)(weight Some(8) f32)(id Some(12) u32))";
    assert_eq!(describe(&reflection, points.variable.ty), expected);
    assert_eq!(
        (constant.id, constant.default.as_str(), reflection[reflection.push_constants[0].ty].size),
        (3, "10", 12)
    );
    assert_eq!(reflection.entry_points[0].workgroup_size, Some([2, 1, 1]));
    assert!(
        reflection.extensions.is_empty()
            && reflection.device_features.is_empty()
            && reflection.device_extensions.is_empty()
    );
    let input = &compile("draw.zig").reflect().entry_points[0].inputs[0];
    assert_eq!((input.variable.name.as_str(), input.location, input.is_flat), ("corner", 0, false));
}

#[test]
fn devices() {
    let Some(mut device) = device(Api::Vulkan) else { return };
    assert_eq!(Device::list(Api::Vulkan).unwrap()[0], device.name());
    let floats = |values: &[f32]| to_bytes(&values.iter().map(|value| value.to_bits()).collect::<Vec<_>>());
    let (module, mut inputs) = (compile("scale.zig"), Inputs::default());
    let shader = Shader { module: &module, entry_point: "main" };
    assert!(matches!(device.dispatch(shader, [1; 3], &mut inputs), Err(DeviceError::Mismatch(_))));
    let points = inputs.bind(1, 2, Resource::Buffer(floats(&[1.0, 2.0, 3.0, 0.0])));
    (inputs.push_constants, inputs.specialization) = (floats(&[10.0, 20.0, 2.0]), vec![(3, to_bytes(&[0]))]);
    inputs.timeout = Duration::from_secs(60);
    let holder = inputs.push(Resource::Buffer(vec![0; 8]));
    inputs.addresses.push(Address { holder: Some(holder), offset: 0, buffer: points, target_offset: 0 });
    device.dispatch(shader, [1; 3], &mut inputs).unwrap();
    assert_eq!(inputs.bytes(points), floats(&[11.0, 22.0, 6.0, 0.0]));
    assert_ne!(to_words(inputs.bytes(holder)), [0, 0]);
    let (Resource::Buffer(_)
    | Resource::Image(Image { width: _, height: _, format: _, bytes: _ }, _)
    | Resource::Sampler(_)
    | Resource::Value(_)
    | Resource::Local(_)) = Resource::Sampler(Filter::Linear);

    let (module, mut inputs, mut target) =
        (compile("draw.zig"), Inputs::default(), Image::blank(2, 2, TexelFormat::Rgba8Unorm));
    inputs.bind(0, 0, Resource::Buffer(floats(&[1.0, 0.0, 0.0, 1.0])));
    let shaders = ["vertex", "fragment"].map(|entry_point| Shader { module: &module, entry_point });
    let corners = [VertexAttribute { components: 2, values: &[-1.0, -1.0, 3.0, -1.0, -1.0, 3.0] }];
    let draw = Draw { shaders: &shaders, geometry: Geometry::Vertices(3, &corners), tests_depth: false };
    let (Geometry::Vertices(..) | Geometry::Meshes([_, _, _])) = draw.geometry;
    device.draw(&draw, &mut inputs, &mut target).unwrap();
    assert_eq!(target.texel(1, 1), [255, 0, 0, 255]);
}
