//! Runs modules through wgpu, in `tests/webgpu/serve.py`. The layout of their bindings comes from reflection.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use zspv::spirv::Module;
use zspv::spirv::reflect::{DescriptorType, Resource};

use crate::support::{Scratch, has_vulkan, path, skip, tool};

/// Starting one takes a second, so a test keeps it for all its modules.
pub struct Wgpu(Child);

impl Wgpu {
    /// `None` after a skip.
    pub fn start() -> Option<Self> {
        if !tool("python3")?.args(["-c", "import wgpu"]).output().unwrap().status.success() {
            skip("Python's wgpu is not installed");
            return None;
        }
        let mut python = tool("python3")?;
        python.arg(path("tests/webgpu/serve.py")).env("WGPU_BACKEND_TYPE", "Vulkan");
        // The driver's own optimiser and cache take most of the time, and are not what is tested.
        python.envs([("GALLIVM_PERF", "nopt"), ("MESA_SHADER_CACHE_DISABLE", "true")]);
        has_vulkan().then(|| Self(python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()))
    }

    /// `buffers` has the contents of each binding of set 0, before and after.
    pub fn dispatch(&mut self, module: &Module, groups: u32, buffers: &mut [Vec<u8>]) -> Result<(), String> {
        let (scratch, entry) = (Scratch::new(), &module.reflect().entry_points[0].name);
        self.run(json!({ "entry": entry, "groups": groups }), module, buffers, &scratch)?;
        for (binding, bytes) in buffers.iter_mut().enumerate() {
            *bytes = scratch.read(&binding.to_string());
        }
        Ok(())
    }

    /// Draws three vertices with the entry points `vertex` and `fragment`. The picture, and each texture among the
    /// `contents` of the bindings, is 2 by 2 pixels of four bytes.
    pub fn draw(&mut self, module: &Module, contents: &[Vec<u8>]) -> Result<Vec<u8>, String> {
        let scratch = Scratch::new();
        self.run(json!({ "picture": scratch.path("picture") }), module, contents, &scratch)?;
        Ok(scratch.read("picture"))
    }

    fn run(&mut self, mut job: Value, module: &Module, contents: &[Vec<u8>], scratch: &Scratch) -> Result<(), String> {
        for (binding, bytes) in contents.iter().enumerate() {
            scratch.write(&binding.to_string(), bytes);
        }
        let describe = |resource: &Resource| {
            let file = scratch.path(&resource.binding.to_string());
            json!({ "binding": resource.binding, "kind": kind(resource), "file": file })
        };
        job["resources"] = module.reflect().resources.iter().map(describe).collect();
        job["module"] = json!(scratch.write("module.spv", module.encode()));
        writeln!(self.0.stdin.as_mut().unwrap(), "{job}").map_err(|error| error.to_string())?;
        let answer = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().ok_or("wgpu has ended")?;
        serde_json::from_str::<Option<String>>(&answer.unwrap()).unwrap().map_or(Ok(()), Err)
    }
}

impl Drop for Wgpu {
    /// Waiting closes its input, at which it ends.
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

fn kind(resource: &Resource) -> &'static str {
    match resource.descriptor_type {
        DescriptorType::StorageBuffer if resource.is_read_only => "read-only-storage",
        DescriptorType::StorageBuffer => "storage",
        DescriptorType::UniformBuffer => "uniform",
        DescriptorType::SampledImage => "texture",
        DescriptorType::Sampler => "sampler",
        other => panic!("WebGPU has no {}", other.name()),
    }
}
