//! Literals that are assigned to buffers, workgroup memory and outputs. `tests/behaviour` has private memory.

use zspv::FileSystem;
use zspv::device::{Api, Inputs, Resource, Shader};
use zspv::spirv::Module;

use crate::support::{build, device, options, path, to_words};

fn shader(name: &str) -> Module {
    build(&options(path(&format!("tests/shaders/{name}.zig")), Api::Vulkan), &FileSystem)
}

#[test]
fn an_item_sees_the_earlier_items_in_shared_memory() {
    let (module, mut inputs) = (shader("literal_stores"), Inputs::default());
    let data = inputs.bind(0, 0, Resource::Buffer(vec![0; 56]));
    let Some(mut device) = device(Api::Vulkan) else { return };
    device.dispatch(Shader { module: &module, entry_point: "main" }, [1; 3], &mut inputs).unwrap();
    assert_eq!(to_words(inputs.bytes(data)), [10, 11, 20, 21, 30, 31, 40, 0, 50, 51, 5, 3, 5, 7]);
}

#[test]
fn a_literal_is_one_store_if_its_items_cannot_tell() {
    let text = shader("whole_stores").disassemble();
    assert_eq!(text.matches("OpStore").count(), 3, "{text}");
}
