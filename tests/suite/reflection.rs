//! `zspv reflect`, against spirv-cross.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use zspv::{FileSystem, Options};

use crate::examples;
use crate::support::{Scratch, build, files, for_each, glslang, path, succeed, text, tool, zspv};

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The offset and the stride of each member of a struct.
fn layout(members: &Value, stride: impl Fn(&Value) -> Option<u64>) -> String {
    items(members).map(|member| format!(" {}/{:?}", member["offset"], stride(member))).collect()
}

fn our_facts(module: &Path) -> BTreeSet<String> {
    let json: Value = serde_json::from_slice(&succeed(zspv().args(["reflect", "--json"]).arg(module))).unwrap();
    let ty = |owner: &Value| &json["types"][owner["type"].to_string()];
    let members = |owner| {
        layout(&ty(owner)["members"], |member| ty(member)["stride"].as_u64().or(member["matrix_stride"].as_u64()))
    };
    let stage = &json["entry_points"][0];
    let mut facts = BTreeSet::from([format!("entry {} {}", stage["name"], stage["workgroup_size"])]);
    for side in ["inputs", "outputs"] {
        facts.extend(items(&stage[side]).map(|varying| format!("{side} {} {}", varying["location"], varying["name"])));
    }
    for resource in items(&json["resources"]) {
        let kind = resource["descriptor_type"].as_str().unwrap();
        facts.insert(format!(
            "{kind} {} {} x{} {}{}",
            resource["set"],
            resource["binding"],
            resource["count"],
            ty(resource)["size"],
            members(resource)
        ));
    }
    facts.extend(items(&json["push_constants"]).map(|block| format!("push{}", members(block))));
    facts.extend(
        items(&json["specialization_constants"])
            .map(|constant| format!("constant {} {}", constant["id"], constant["default"])),
    );
    facts
}

fn their_facts(module: &Path) -> Option<BTreeSet<String>> {
    let json: Value = serde_json::from_slice(&succeed(tool("spirv-cross")?.arg(module).arg("--reflect"))).unwrap();
    let stride = |member: &Value| member["array_stride"].as_u64().or(member["matrix_stride"].as_u64());
    let members = |owner: &Value| layout(&json["types"][owner["type"].as_str().unwrap()]["members"], stride);
    let stage = &json["entryPoints"][0];
    let mut facts = BTreeSet::from([format!("entry {} {}", stage["name"], stage["workgroup_size"])]);
    for side in ["inputs", "outputs"] {
        facts.extend(items(&json[side]).map(|varying| format!("{side} {} {}", varying["location"], varying["name"])));
    }
    let kinds = [
        ("ubos", "uniform_buffer"),
        ("ssbos", "storage_buffer"),
        ("textures", "combined_image_sampler"),
        ("separate_images", "sampled_image"),
        ("separate_samplers", "sampler"),
        ("images", "storage_image"),
    ];
    for (list, kind) in kinds {
        for resource in items(&json[list]) {
            let (count, size) =
                (resource["array"][0].as_u64().unwrap_or(1), resource["block_size"].as_u64().unwrap_or(0));
            facts.insert(format!(
                "{kind} {} {} x{count} {size}{}",
                resource["set"],
                resource["binding"],
                members(resource)
            ));
        }
    }
    facts.extend(items(&json["push_constants"]).map(|block| format!("push{}", members(block))));
    facts.extend(
        items(&json["specialization_constants"])
            .map(|constant| format!("constant {} {}", constant["id"], constant["default_value"])),
    );
    Some(facts)
}

fn compare(bytes: &[u8]) {
    let scratch = Scratch::new();
    let module = scratch.write("module.spv", bytes);
    if let Some(theirs) = their_facts(&module) {
        assert_eq!(our_facts(&module), theirs);
    }
}

#[test]
fn reflection_of_glsl_agrees_with_spirv_cross() {
    let sources = [files("benches/kernels", "comp"), files("tests/shaders", "frag")].concat();
    for_each(sources, |source| glslang(source, &[]).iter().for_each(|bytes| compare(bytes)));
}

#[test]
fn reflection_of_zig_agrees_with_spirv_cross() {
    let sources = [
        files("benches/kernels", "zig"),
        examples::shaders(),
        vec![path("tests/shaders/storage_image.zig"), path("tests/accepted/opaque_types.zig")],
    ];
    for_each(sources.concat(), |source| {
        let module = build(&Options::new(source), &FileSystem);
        let ours = module.reflect();
        // spirv-cross reports only the resources of the first entry point, and does not take a mesh shader for it.
        let may_hide_resources = ours.entry_points.len() > 1 && !ours.resources.is_empty();
        if !may_hide_resources && !source.ends_with("mesh_shader.zig") {
            compare(&module.encode());
        }
    });
}

#[test]
fn tables_show_the_interface_and_the_requirements() {
    let tables = text(&succeed(
        zspv().args(["reflect", "-target", "spirv64-vulkan"]).arg(path("tests/shaders/linked_list.zig")),
    ));
    for expected in
        ["Entry point 'main': compute, workgroup 8 x 1 x 1", "storage_buffer", "Push constants", "bufferDeviceAddress"]
    {
        assert!(tables.contains(expected), "{tables}");
    }
}
