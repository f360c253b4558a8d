//! Checks that modules from any source can be linked, and brings them into the form that merging expects.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::LinkError;
use super::symbols::is_decoration;
use crate::spirv::operands::OperandReader;
use crate::spirv::{Instruction, Module, Section, Version};

pub fn prepare(modules: &[Module]) -> Result<Vec<Module>, LinkError> {
    check_entry_points(modules)?;
    check_versions(modules)?;
    let prepare_one = |(index, module): (usize, &Module)| {
        check_order(module).map_err(|message| LinkError::new(&[index], message))?;
        let mut module = renumber(module);
        expand_groups(&mut module);
        localise_workgroup_size(&mut module, index, modules)?;
        Ok(module)
    };
    modules.iter().enumerate().map(prepare_one).collect()
}

fn check_entry_points(modules: &[Module]) -> Result<(), LinkError> {
    let mut seen = FxHashMap::default();
    for (index, module) in modules.iter().enumerate() {
        for entry in module.entry_points() {
            if let Some(other) = seen.insert((entry.model, entry.name.clone()), index) {
                let message = format!("two entry points of one stage are named '{}'", entry.name);
                return Err(LinkError::new(&[other, index], message));
            }
        }
    }
    Ok(())
}

/// The result has the newest version among the inputs, and 1.4 removed a decoration.
fn check_versions(modules: &[Module]) -> Result<(), LinkError> {
    let has_buffer_block = |module: &Module| {
        module.section(Section::Annotations).any(|annotation| is_decoration(annotation, Decoration::BufferBlock))
    };
    let newer = modules.iter().position(|module| module.version >= Version::v1(4));
    let (Some(older), Some(newer)) = (modules.iter().position(has_buffer_block), newer) else { return Ok(()) };
    let (old, new) = (modules[older].version, modules[newer].version);
    let message =
        format!("the targets are incompatible: SPIR-V {old} with BufferBlock, which SPIR-V {new} does not have");
    Err(LinkError::new(&[older, newer], message))
}

fn check_order(module: &Module) -> Result<(), String> {
    for section in Section::ALL {
        for instruction in module.section(section) {
            let unknown = || format!("opcode {} is unknown, so its ids cannot be renumbered", instruction.opcode());
            let op = instruction.op().ok_or_else(unknown)?;
            if Section::of(op).is_some_and(|proper| proper != section) {
                return Err(format!("an Op{op:?} is out of order"));
            }
        }
    }
    Ok(())
}

/// Makes the ids dense, so that tables by id are no larger than the module whatever its bound says.
fn renumber(module: &Module) -> Module {
    let reader = OperandReader::new(module);
    let mut dense = Module::new(module.version);
    dense.generator = module.generator;
    let mut ids: FxHashMap<u32, u32> = FxHashMap::default();
    for section in Section::ALL {
        let words = &mut dense.buffer(section).words;
        for instruction in module.section(section) {
            let start = words.len();
            words.extend_from_slice(instruction.words());
            // The decoder has checked the operands.
            let _ = reader.walk_ids(instruction, |index| {
                let next = ids.len() as u32 + 1;
                words[start + index] = *ids.entry(words[start + index]).or_insert(next);
            });
        }
    }
    dense.bound = ids.len() as u32 + 1;
    dense
}

/// Replaces decoration groups with a decoration for each target.
fn expand_groups(module: &mut Module) {
    let annotations = std::mem::take(module.buffer(Section::Annotations));
    let groups = annotations.iter().filter(|annotation| annotation.is(Op::DecorationGroup));
    let mut groups: FxHashMap<u32, Vec<Instruction<'_>>> =
        groups.map(|group| (group.operands()[0], Vec::new())).collect();
    let output = module.buffer(Section::Annotations);
    for annotation in annotations.iter() {
        let Some((first, targets)) = annotation.operands().split_first() else { continue };
        match (annotation.op(), groups.get_mut(first)) {
            (Some(Op::DecorationGroup), _) | (Some(Op::GroupDecorate | Op::GroupMemberDecorate), None) => {}
            (Some(op @ (Op::GroupDecorate | Op::GroupMemberDecorate)), Some(decorations)) => {
                let (op, width) = if op == Op::GroupDecorate { (Op::Decorate, 1) } else { (Op::MemberDecorate, 2) };
                for target in targets.chunks(width) {
                    decorations
                        .iter()
                        .for_each(|decoration| output.push_parts(op, &[target, &decoration.operands()[1..]]));
                }
            }
            (Some(Op::Decorate), Some(decorations)) => decorations.push(annotation),
            _ => output.push_instruction(annotation),
        }
    }
}

/// A constant decorated `WorkgroupSize` overrides the size of every entry point in its module, so it must not
/// reach those of the others. A fixed one repeats `LocalSize`, and can lose its decoration.
fn localise_workgroup_size(module: &mut Module, index: usize, modules: &[Module]) -> Result<(), LinkError> {
    let has_workgroups = |other: &Module| {
        use ExecutionModel::{GLCompute, MeshEXT, TaskEXT};
        other.entry_points().any(|entry| matches!(entry.model, Some(GLCompute | TaskEXT | MeshEXT)))
    };
    let Some(other) = (0..modules.len()).find(|&other| other != index && has_workgroups(&modules[other])) else {
        return Ok(());
    };
    let results = |op| module.all(Section::Globals, op).filter_map(Instruction::result).collect::<FxHashSet<u32>>();
    let (fixed, specialized) = (results(Op::ConstantComposite), results(Op::SpecConstantComposite));
    let annotations = std::mem::take(module.buffer(Section::Annotations));
    for annotation in annotations.iter() {
        let operands = annotation.operands();
        let is_size = is_decoration(annotation, Decoration::BuiltIn) && operands[2] == BuiltIn::WorkgroupSize as u32;
        if is_size && specialized.contains(&operands[0]) {
            let message = "a specialized WorkgroupSize would also resize the other module's entry points";
            return Err(LinkError::new(&[index, other], message));
        }
        if !(is_size && fixed.contains(&operands[0])) {
            module.buffer(Section::Annotations).push_instruction(annotation);
        }
    }
    Ok(())
}
