//! The interfaces of shaders and kernels, exercised on devices.

use zspv::device::{
    Address, Api, Device, DeviceError, Draw, Filter, Geometry, Image, Inputs, Resource, Shader, TexelFormat,
    VertexAttribute,
};
use zspv::spirv::Module;
use zspv::{FileSystem, Target};

use crate::support::{build, device, glslang, in_own_process, options, path, skip, to_bytes, to_words};

fn shader(name: &str, api: Api) -> Module {
    build(&options(path(&format!("tests/shaders/{name}.zig")), api), &FileSystem)
}

/// Draws the top left half of an image, with a texture of four colours.
fn check_triangle(first: Shader<'_>, fragment: &Module, geometry: Geometry<'_>) {
    let colours = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let mut inputs = Inputs::default();
    inputs.bind(
        1,
        2,
        Resource::Image(
            Image { width: 2, height: 2, format: TexelFormat::Rgba8Unorm, bytes: colours.concat() },
            Filter::Nearest,
        ),
    );
    let mut target = Image::blank(16, 16, TexelFormat::Rgba8Unorm);
    let draw =
        Draw { shaders: &[first, Shader { module: fragment, entry_point: "fragment" }], geometry, tests_depth: true };
    match device(Api::Vulkan).map(|mut device| device.draw(&draw, &mut inputs, &mut target)) {
        None => return,
        Some(Err(DeviceError::Unsupported(reason))) => return skip(&reason),
        Some(outcome) => outcome.unwrap(),
    }
    assert_eq!(
        [(2, 2), (10, 2), (2, 10), (12, 12)].map(|(x, y)| target.texel(x, y)),
        [colours[0], colours[1], colours[2], [0; 4]]
    );
}

#[test]
fn a_textured_triangle_is_drawn() {
    let module = shader("triangle", Api::Vulkan);
    let corners = [VertexAttribute { components: 2, values: &[-1.0, -1.0, 1.0, -1.0, -1.0, 1.0] }];
    check_triangle(Shader { module: &module, entry_point: "vertex" }, &module, Geometry::Vertices(3, &corners));
}

#[test]
fn a_mesh_shader_feeds_a_fragment_shader() {
    let Some(mesh) = glslang(&path("tests/shaders/mesh.mesh"), &[]) else { return };
    let mesh = Module::decode(&mesh).unwrap();
    check_triangle(
        Shader { module: &mesh, entry_point: "main" },
        &shader("triangle", Api::Vulkan),
        Geometry::Meshes([1; 3]),
    );
}

#[test]
fn a_storage_image_is_written_with_constants_from_the_host() {
    let module = shader("storage_image", Api::Vulkan);
    let Some(mut device) = device(Api::Vulkan) else { return };
    let mut inputs = Inputs::default();
    let image = inputs.bind(0, 0, Resource::Image(Image::blank(4, 2, TexelFormat::Rgba32Uint), Filter::Nearest));
    inputs.push_constants = to_bytes(&[99]);
    inputs.specialization.push((7, to_bytes(&[10])));
    device.dispatch(Shader { module: &module, entry_point: "main" }, [2, 1, 1], &mut inputs).unwrap();
    let expected: Vec<u32> = (0..8).flat_map(|texel| [texel % 4 * 10, texel / 4 * 10, 99, 0]).collect();
    assert_eq!(to_words(inputs.bytes(image)), expected);
}

#[test]
fn a_list_is_walked_through_device_addresses_and_counted_atomically() {
    let mut options = options(path("tests/shaders/linked_list.zig"), Api::Vulkan);
    options.target = Target::parse("spirv64-vulkan", None).unwrap();
    let module = build(&options, &FileSystem);
    let Some(mut device) = device(Api::Vulkan) else { return };
    let mut inputs = Inputs::default();
    let total = inputs.bind(0, 0, Resource::Buffer(vec![0; 4]));
    let nodes = inputs.push(Resource::Buffer(to_bytes(&[0, 0, 1, 0, 0, 0, 20, 0, 0, 0, 300, 0, 0, 0, 4000, 0])));
    inputs.push_constants = vec![0; 8];
    let link = |holder, offset, target_offset| Address { holder, offset, buffer: nodes, target_offset };
    inputs.addresses = vec![link(None, 0, 48), link(Some(nodes), 48, 0), link(Some(nodes), 0, 16)];
    device.dispatch(Shader { module: &module, entry_point: "main" }, [3, 1, 1], &mut inputs).unwrap();
    assert_eq!(to_words(inputs.bytes(total)), [18 * 4021]);
}

#[test]
fn two_kernels_use_local_memory_and_a_mutable_global() {
    in_own_process("devices::two_kernels_use_local_memory_and_a_mutable_global", run_two_kernels);
}

fn run_two_kernels() {
    let module = shader("local_memory", Api::OpenCl);
    let Some(mut device) = device(Api::OpenCl) else { return };
    let mut inputs = Inputs::default();
    let data = inputs.push(Resource::Buffer(to_bytes(&[0, 1, 2, 3, 4, 5, 6, 7])));
    inputs.push(Resource::Local(16));
    inputs.push(Resource::Value(to_bytes(&[1000])));
    device.dispatch(Shader { module: &module, entry_point: "reverse" }, [2, 1, 1], &mut inputs).unwrap();
    assert_eq!(to_words(inputs.bytes(data)), [3101, 2101, 1101, 101, 7101, 6101, 5101, 4101]);

    let twice = Shader { module: &module, entry_point: "twice" };
    assert!(matches!(device.dispatch(twice, [8, 1, 1], &mut inputs), Err(DeviceError::Mismatch(_))));
    inputs.resources.truncate(1);
    device.dispatch(twice, [8, 1, 1], &mut inputs).unwrap();
    assert_eq!(to_words(inputs.bytes(data)), [203; 8]);
}

#[test]
fn inputs_that_do_not_fit_are_named() {
    let module = shader("storage_image", Api::Vulkan);
    let Some(mut device) = device(Api::Vulkan) else { return };
    let mut run = |entry_point, inputs: &mut Inputs| {
        device.dispatch(Shader { module: &module, entry_point }, [1; 3], inputs).unwrap_err().to_string()
    };
    let mut inputs = Inputs::default();
    assert_eq!(run("absent", &mut inputs), "the module has no entry point 'absent'");
    assert!(run("main", &mut inputs).contains("at set 0, binding 0 needs 1 of type storage_image, and has 0"));
    inputs.bind(0, 0, Resource::Image(Image::blank(2, 2, TexelFormat::Rgba32Uint), Filter::Nearest));
    assert!(run("main", &mut inputs).starts_with("the push constants need from 4"));
    assert!(
        Device::open(Api::Vulkan, Some("no such device"))
            .is_err_and(|error| error.to_string().contains("the devices are 0 ("))
    );
}

#[test]
fn what_a_driver_would_not_check_is_refused() {
    let module = shader("storage_image", Api::Vulkan);
    let Some(mut device) = device(Api::Vulkan) else { return };
    let mut refusal = |height, specialization: &[(u32, Vec<u8>)]| {
        let mut inputs = Inputs::default();
        inputs.bind(0, 0, Resource::Image(Image::blank(1, height, TexelFormat::Rgba32Uint), Filter::Nearest));
        (inputs.push_constants, inputs.specialization) = (vec![0; 4], specialization.to_vec());
        device.dispatch(Shader { module: &module, entry_point: "main" }, [1; 3], &mut inputs).unwrap_err().to_string()
    };
    assert_eq!(refusal(1, &[(7, vec![0; 2])]), "specialization constant 7 needs 4 bytes, and has 2");
    assert_eq!(refusal(1, &[(7, vec![0; 4]), (7, vec![1; 4])]), "specialization constant 7 is given twice");
    assert_eq!(refusal(1 << 20, &[]), "an image is larger than the device allows");
}

#[test]
fn a_draw_that_the_device_cannot_do_is_refused() {
    let Some(mesh) = glslang(&path("tests/shaders/mesh.mesh"), &[]) else { return };
    let (module, mesh) = (shader("triangle", Api::Vulkan), Module::decode(&mesh).unwrap());
    let Some(mut device) = device(Api::Vulkan) else { return };
    let mut refusal = |first, geometry, format| {
        let shaders = [first, Shader { module: &module, entry_point: "fragment" }];
        let draw = Draw { shaders: &shaders, geometry, tests_depth: false };
        device.draw(&draw, &mut Inputs::default(), &mut Image::blank(4, 4, format)).unwrap_err().to_string()
    };
    let vertex = Shader { module: &module, entry_point: "vertex" };
    let attributes = [VertexAttribute { components: 2, values: &[0.0; 6] }; 1000];
    let refused = refusal(vertex, Geometry::Vertices(3, &attributes), TexelFormat::Rgba8Unorm);
    assert!(refused.ends_with("vertex attributes, and this needs 1000"), "{refused}");
    let refused = refusal(vertex, Geometry::Vertices(3, &attributes[..1]), TexelFormat::Depth32Float);
    assert_eq!(refused, "the device lacks this use of an image of this format");
    let groups = Geometry::Meshes([60_000; 3]);
    let refused = refusal(Shader { module: &mesh, entry_point: "main" }, groups, TexelFormat::Rgba8Unorm);
    if refused.contains("lacks") {
        return skip(&refused);
    }
    assert!(refused.contains("workgroups"), "{refused}");
}
