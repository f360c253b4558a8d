//! The declarations of `NonSemantic.Shader.DebugInfo.100`: sources, types, scopes and variables.
//!
//! Only the user's code is described. The scope of an instruction is the innermost one around its span.

use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op, SourceLanguage};

use super::fragment::{Fragment, MAX_TEXT, Words};
use crate::ir::{Definition, FunctionId, GlobalId, Module, Scalar, Scope, Shape, Space, Type, UNBOUNDED};
use crate::source::Span;

const INSTRUCTION_SET: &str = "NonSemantic.Shader.DebugInfo.100";
/// The flags of a public declaration, and of a local one.
const PUBLIC: u32 = 3;
const LOCAL: u32 = 4;

/// The scopes around a place, from the innermost out to its function.
pub fn scopes_around(module: &Module, span: Span) -> Vec<&Scope> {
    let earlier = module.scopes.range(..=span.caret).rev().map(|(_, scope)| scope);
    let mut scopes = Vec::new();
    for scope in earlier.take_while(|_| span != Span::default()).filter(|scope| span.caret < scope.span.end) {
        scopes.push(scope);
        if scope.function.is_some() {
            return scopes;
        }
    }
    Vec::new()
}

impl Fragment<'_> {
    /// The operands that every instruction of the set starts with, after its result.
    pub fn debug_operands(&mut self, op: Debug, operands: &[u32]) -> Words {
        self.require_extension("SPV_KHR_non_semantic_info");
        [self.intern_string(Op::ExtInstImport, INSTRUCTION_SET), op as u32].iter().chain(operands).copied().collect()
    }

    pub fn debug(&mut self, op: Debug, operands: &[u32]) -> u32 {
        let mut words = self.debug_operands(op, operands);
        words.insert(0, self.register_type(Type::Void));
        self.intern(Op::ExtInst, &words)
    }

    fn debug_name(&mut self, name: &str) -> u32 {
        self.intern_string(Op::String, name[..name.floor_char_boundary(1024)].split('\0').next().unwrap_or_default())
    }

    fn debug_source(&mut self, span: Span) -> u32 {
        let file = self.context.sources.and_then(|sources| sources.file(span.caret)).expect("a place in a source");
        if let Some(&source) = self.debug_sources.get(&file.base) {
            return source;
        }
        let (path, mut rest) =
            (self.debug_name(&file.path.to_string_lossy()), file.text.split('\0').next().unwrap_or_default());
        let mut pieces = Vec::new();
        while !rest.is_empty() || pieces.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(MAX_TEXT));
            pieces.push(self.intern_string(Op::String, piece));
        }
        let source = self.debug(Debug::DebugSource, &[path, pieces[0]]);
        pieces[1..].iter().for_each(|&piece| _ = self.debug(Debug::DebugSourceContinued, &[piece]));
        self.debug_sources.insert(file.base, source);
        source
    }

    /// The source, the line and the column.
    pub fn debug_place(&mut self, span: Span) -> [u32; 3] {
        let (line, column) = self.context.sources.map_or((0, 0), |sources| sources.line_column(span.caret));
        [self.debug_source(span), self.word(line), self.word(column)]
    }

    /// The file of the first function stands for the whole program.
    fn debug_unit(&mut self) -> u32 {
        let first = self.context.module.scopes.values().next().expect("a scope is being described");
        let [version, dwarf_version, language] = [1, 4, SourceLanguage::Zig as u32].map(|word| self.word(word));
        let source = self.debug_source(first.span);
        self.debug(Debug::DebugCompilationUnit, &[version, dwarf_version, source, language])
    }

    /// The innermost of the [scopes around](scopes_around) a place. `instance` is the function that they are the
    /// source of, unless they have been inlined.
    pub fn debug_scope(&mut self, scopes: &[&Scope], instance: Option<FunctionId>) -> u32 {
        let Some((&scope, outer)) = scopes.split_first() else { return self.debug_unit() };
        let (parent, [source, line, column]) = (self.debug_scope(outer, instance), self.debug_place(scope.span));
        let Some(name) = &scope.function else {
            return self.debug(Debug::DebugLexicalBlock, &[source, line, column, parent]);
        };
        let linkage_name =
            self.debug_name(&instance.map_or(name.clone(), |id| format!("{name}.{}", self.context.function_id(id))));
        let (name, ty, flags) = (self.debug_name(name), self.debug_signature(instance), self.word(PUBLIC));
        self.debug(Debug::DebugFunction, &[name, ty, source, line, column, parent, linkage_name, flags, line])
    }

    fn debug_signature(&mut self, instance: Option<FunctionId>) -> u32 {
        let function = instance.map(|id| &self.context.module.functions[id]);
        let parameters = function.into_iter().flat_map(|function| &function.parameters).map(|parameter| parameter.ty);
        let mut operands = vec![self.word(PUBLIC)];
        for ty in [function.map_or(Type::Void, |function| function.result)].into_iter().chain(parameters) {
            operands.push(self.debug_type(ty));
        }
        self.debug(Debug::DebugTypeFunction, &operands)
    }

    pub fn debug_local(&mut self, name: &str, ty: Type, span: Span, scope: u32) -> u32 {
        let (name, ty, [source, line, column]) = (self.debug_name(name), self.debug_type(ty), self.debug_place(span));
        let flags = self.word(LOCAL);
        self.debug(Debug::DebugLocalVariable, &[name, ty, source, line, column, scope, flags])
    }

    /// Describes the entry points, and the globals of the user's that have been declared.
    pub fn debug_header(&mut self) {
        let (module, Some(sources)) = (self.context.module, self.context.sources) else { return };
        for entry in &module.entry_points {
            let scopes = scopes_around(module, module.functions[entry.function].span);
            let Some(&scope) = scopes.last() else { continue };
            let (function, unit) = (self.debug_scope(&[scope], Some(entry.function)), self.debug_unit());
            let [compiler, arguments] = ["zspv", "-g"].map(|text| self.debug_name(text));
            self.debug(Debug::DebugEntryPoint, &[function, unit, compiler, arguments]);
        }
        for (id, global) in module.globals.iter() {
            let is_users = global.span != Span::default() && !sources.is_library(global.span);
            let is_plain = global.viewed.is_none() && !self.is_wrapped(id) && global.space != Space::Constant;
            if self.globals.contains(&id) && is_users && is_plain && !module.scopes.is_empty() {
                self.debug_global(id);
            }
        }
    }

    fn debug_global(&mut self, id: GlobalId) {
        let global = &self.context.module.globals[id];
        let (name, ty, [source, line, column]) =
            (self.debug_name(&global.name), self.debug_type(global.ty), self.debug_place(global.span));
        let (unit, variable, flags) = (self.debug_unit(), self.context.global_id(id), self.word(PUBLIC));
        self.debug(Debug::DebugGlobalVariable, &[name, ty, source, line, column, unit, name, variable, flags]);
    }

    fn debug_type(&mut self, ty: Type) -> u32 {
        if let Some(&id) = self.debug_types.get(&ty) {
            return id;
        }
        let module = self.context.module;
        let id = match (ty, module.shape(ty)) {
            (Type::Void, _) => self.register_type(ty),
            (Type::Scalar(scalar), Shape::Atom) => self.debug_scalar(scalar),
            (Type::Pointer(..), _) => self.debug_type(module.usize()),
            (_, Shape::Sequence { element, length, .. }) => {
                let is_vector = matches!(ty, Type::Vector(..)) && ty.is_native();
                let operands = [self.debug_type(element), self.word(if length == u32::MAX { 0 } else { length })];
                self.debug(if is_vector { Debug::DebugTypeVector } else { Debug::DebugTypeArray }, &operands)
            }
            _ => self.debug_record(ty),
        };
        self.debug_types.insert(ty, id);
        id
    }

    fn debug_scalar(&mut self, scalar: Scalar) -> u32 {
        let encoding = match scalar {
            Scalar::Bool => 2,
            Scalar::Float { .. } => 3,
            Scalar::Int { signed: true, .. } => 4,
            Scalar::Int { signed: false, .. } => 6,
        };
        let [size, encoding, flags] = [8 * scalar.size() as u32, encoding, 0].map(|word| self.word(word));
        let name = self.debug_name(&scalar.to_string());
        self.debug(Debug::DebugTypeBasic, &[name, size, encoding, flags])
    }

    /// An image or a sampler is a record without members.
    fn debug_record(&mut self, ty: Type) -> u32 {
        const STRUCTURE: u32 = 1;
        let module = self.context.module;
        let (members, declared) = match module.definition(ty) {
            Some(Definition::Struct(record)) => (&record.members[..], record.span),
            _ => (&[][..], Span::default()),
        };
        let is_users =
            declared != Span::default() && self.context.sources.is_some_and(|sources| !sources.is_library(declared));
        let fallback = module.scopes.values().next().map_or(declared, |scope| scope.span);
        let [source, line, column] = self.debug_place(if is_users { declared } else { fallback });
        let bits = |bytes: u64| if bytes >= UNBOUNDED { 0 } else { (8 * bytes) as u32 };
        let (name, unit) = (self.debug_name(&module.type_name(ty)), self.debug_unit());
        let [tag, size, flags] = [STRUCTURE, bits(module.size_of(ty)), PUBLIC].map(|word| self.word(word));
        let mut operands = vec![name, tag, source, line, column, unit, name, size, flags];
        for member in members {
            let (name, ty) = (self.debug_name(&member.name), self.debug_type(member.ty));
            let [offset, size] = [member.offset, module.size_of(member.ty)].map(|bytes| self.word(bits(bytes)));
            operands.push(self.debug(Debug::DebugTypeMember, &[name, ty, source, line, column, offset, size, flags]));
        }
        self.debug(Debug::DebugTypeComposite, &operands)
    }
}
