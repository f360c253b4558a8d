//! Says which storage images are only read or only written. WebGPU allows both at once for few formats.

use rspirv::spirv::{Decoration, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::spirv::reflect::Annotations;
use crate::spirv::{Module, Section};

pub fn narrow_storage_images(module: &mut Module) {
    let (mut origins, mut read, mut written) = (FxHashMap::default(), FxHashSet::default(), FxHashSet::default());
    for instruction in module.section(Section::Functions) {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::Load | Op::CopyObject), &[_, result, source, ..]) => {
                origins.insert(result, origins.get(&source).copied().unwrap_or(source));
            }
            (Some(Op::ImageRead), &[_, _, image, ..]) => read.extend(origins.get(&image).copied()),
            (Some(Op::ImageWrite), &[image, ..]) => written.extend(origins.get(&image).copied()),
            _ => {}
        }
    }
    let annotations = Annotations::new(module);
    let restriction = |variable: u32| match (read.contains(&variable), written.contains(&variable)) {
        (true, false) => Some((variable, Decoration::NonWritable)),
        (false, true) => Some((variable, Decoration::NonReadable)),
        _ => None,
    };
    let variables = module.all(Section::Globals, Op::Variable).map(|variable| variable.operands()[1]);
    let mut added: Vec<_> = variables.filter_map(restriction).collect();
    added.retain(|&(variable, decoration)| !annotations.has((variable, None), decoration));
    for (variable, decoration) in added {
        module.buffer(Section::Annotations).push(Op::Decorate, &[variable, decoration as u32]);
    }
}
