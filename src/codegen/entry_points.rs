//! What a module says once: its entry points, exports and sources.

use std::fmt::Write;

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, LinkageType, Op, SourceLanguage};
use rustc_hash::FxHashSet;

use super::fragment::{Fragment, MAX_TEXT};
use crate::diagnostic::Error;
use crate::gpu::DepthAssumption;
use crate::ir::{
    EntryPoint, FragmentModes, FunctionId, GeometryModes, GlobalId, MeshModes, Modes, TessellationModes, Type,
};
use crate::passes::{SpecializedSize, mode_family};
use crate::spirv::{Section, string_words};
use crate::target::Os;

impl Fragment<'_> {
    /// `files` are the offsets of those that any fragment has lines from.
    pub fn header(&mut self, files: &[u32]) {
        let (module, options) = (self.context.module, self.context.options);
        self.memory_model();
        let interface = &self.context.program.interface;
        for (index, entry) in module.entry_points.iter().enumerate() {
            self.entry_point(
                entry,
                &interface.globals[index],
                interface.specialized_sizes[index].map(|(size, _)| size),
            );
        }
        if options.library {
            self.link_exports();
        }
        if module.entry_points.is_empty() {
            self.require(Capability::Linkage);
        }
        self.sources(files);
        self.mark_source_for_pocl();
        self.error_names();
    }

    fn link_exports(&mut self) {
        let mut exported = FxHashSet::default();
        for export in &self.context.module.exports {
            self.span = export.span;
            if !exported.insert(export.function) {
                self.fail(Error::unsupported(export.span, "a function that is exported under two names"));
            }
            self.link(export.function, &export.name, LinkageType::Export);
        }
    }

    /// Makes a function an import or an export.
    pub fn link(&mut self, id: FunctionId, name: &str, linkage: LinkageType) {
        let (module, function) = (self.context.module, &self.context.module.functions[id]);
        let is_portable = |ty: Type| match ty.space() {
            Some(space) => self.context.options.is_physical(space),
            None => !module.has_pointer(ty),
        };
        if !function.parameters.iter().map(|parameter| parameter.ty).chain([function.result]).all(is_portable) {
            let error = Error::unsupported(
                self.span,
                format!("linking '{name}', whose pointers mean nothing in another module"),
            );
            self.fail(error.help("pass values, or pointers to physical memory"));
        } else if !self.context.borrowed[id].is_empty() {
            self.fail(Error::unsupported(
                self.span,
                format!("exporting '{name}', which uses variables that a kernel must own"),
            ));
        }
        self.require(Capability::Linkage);
        let operands = [string_words(name.as_bytes()), vec![linkage as u32]].concat();
        self.decorate(self.context.function_id(id), Decoration::LinkageAttributes, &operands);
    }

    fn entry_point(&mut self, entry: &EntryPoint, globals: &[GlobalId], specialized: Option<SpecializedSize>) {
        self.span = entry.span;
        let row = entry.stage.row();
        let operands = [row.model as u32, self.context.function_id(entry.function)];
        let kept = self.kept_variables(globals);
        self.output.buffer(Section::EntryPoints).push_with_string(Op::EntryPoint, &operands, &entry.name, &kept);
        if let Some(capability) = row.capability {
            self.require(capability);
        }
        if let Some(size) = specialized {
            self.specialize_workgroups(operands[1], size);
        } else if let Some(size) = entry.modes.workgroup {
            self.execution_mode(entry, ExecutionMode::LocalSize, &size);
        }
        if let Some(modes) = entry.modes.fragment {
            self.fragment_modes(entry, modes, globals);
        }
        for (mode, number) in primitive_modes(&entry.modes) {
            self.execution_mode(entry, mode, number.as_slice());
        }
    }

    fn fragment_modes(&mut self, entry: &EntryPoint, modes: FragmentModes, globals: &[GlobalId]) {
        let FragmentModes { pixel_centered_integer: is_centred, depth, early_tests } = modes;
        let built_ins = &self.context.program.interface.built_ins;
        let is_opengl = self.context.options.target.os == Os::OpenGl;
        let writes_depth =
            globals.iter().any(|id| built_ins.get(id).is_some_and(|variable| variable.built_in == BuiltIn::FragDepth));
        let modes = [
            (ExecutionMode::OriginUpperLeft, !is_opengl),
            (ExecutionMode::OriginLowerLeft, is_opengl),
            (ExecutionMode::PixelCenterInteger, is_centred),
            (ExecutionMode::EarlyFragmentTests, early_tests),
            (ExecutionMode::DepthReplacing, writes_depth),
            (ExecutionMode::DepthGreater, depth == DepthAssumption::Greater),
            (ExecutionMode::DepthLess, depth == DepthAssumption::Less),
            (ExecutionMode::DepthUnchanged, depth == DepthAssumption::Unchanged),
        ];
        modes.into_iter().filter(|&(_, applies)| applies).for_each(|(mode, _)| self.execution_mode(entry, mode, &[]));
    }

    /// Declares a mode, unless assembly has given the entry point one that excludes it.
    pub fn execution_mode(&mut self, entry: &EntryPoint, mode: ExecutionMode, operands: &[u32]) {
        let given = &self.context.program.interface.execution_modes;
        if !given.iter().any(|&(function, other)| function == entry.function && mode_family(other) == mode_family(mode))
        {
            let target = [self.context.function_id(entry.function), mode as u32];
            self.output.buffer(Section::ExecutionModes).push_parts(Op::ExecutionMode, &[&target, operands]);
        }
    }

    fn sources(&mut self, files: &[u32]) {
        let language = [SourceLanguage::Zig as u32, 0];
        // The translator to LLVM that most OpenCL drivers use crashes on an `OpSource` that has a file. What a
        // debugger is told has the text already.
        if files.is_empty() || self.is_opencl() || self.context.options.debug_info {
            return self.push(Section::Sources, Op::Source, &language);
        }
        let (sources, mut seen) = (self.context.sources, FxHashSet::default());
        for file in files.iter().filter(|&&file| seen.insert(file)).filter_map(|&file| sources?.file(file)) {
            let mut before =
                vec![language[0], language[1], self.intern_string(Op::String, &file.path.to_string_lossy())];
            let mut rest = file.text.split('\0').next().unwrap_or_default();
            while !rest.is_empty() {
                let text;
                (text, rest) = rest.split_at(rest.floor_char_boundary(MAX_TEXT));
                let op = if before.is_empty() { Op::SourceContinued } else { Op::Source };
                self.output.buffer(Section::Sources).push_with_string(op, &std::mem::take(&mut before), text, &[]);
            }
        }
    }

    /// PoCL gives each workgroup its own variables only if the translator to LLVM has noted the module's language. That
    /// takes the last `OpSource`, and notes none for Zig. Workgroups that run at once would then overwrite one another.
    fn mark_source_for_pocl(&mut self) {
        let context = self.context;
        if context.module.entry_points.iter().any(|entry| context.borrows_workgroup_variable(entry.function)) {
            self.push(Section::Sources, Op::Source, &[SourceLanguage::Unknown as u32, 0]);
        }
    }

    fn error_names(&mut self) {
        let names = &self.context.module.error_names;
        let mut text = String::from("zig_errors:");
        for name in names {
            text.push(':');
            for byte in name.bytes() {
                match byte {
                    _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => text.push(byte.into()),
                    _ => _ = write!(text, "%{byte:02X}"),
                }
            }
        }
        if !names.is_empty() && !self.context.options.strip && text.len() <= MAX_TEXT {
            self.output.buffer(Section::Sources).push_with_string(Op::SourceExtension, &[], &text, &[]);
        }
    }
}

/// The modes that say what a stage takes in and puts out, each with its number if it has one.
fn primitive_modes(modes: &Modes) -> Vec<(ExecutionMode, Option<u32>)> {
    use ExecutionMode::{Invocations, OutputPrimitivesEXT, OutputVertices, PointMode};
    let mut list = Vec::from_iter(modes.patch.map(|vertices| (OutputVertices, Some(vertices))));
    if let Some(MeshModes { topology, max_vertices, max_primitives }) = modes.mesh {
        list.extend([(OutputVertices, Some(max_vertices)), (OutputPrimitivesEXT, Some(max_primitives))]);
        list.push((*topology.row(), None));
    }
    if let Some(TessellationModes { domain, spacing, winding, makes_points }) = modes.tessellation {
        let chosen = [*domain.row(), *spacing.row(), *winding.row()];
        list.extend(chosen.into_iter().chain(makes_points.then_some(PointMode)).map(|mode| (mode, None)));
    }
    if let Some(GeometryModes { input, output, max_vertices, invocations }) = modes.geometry {
        list.extend([(input.row().mode, None), (*output.row(), None)]);
        list.extend([(OutputVertices, Some(max_vertices)), (Invocations, Some(invocations))]);
    }
    list
}
