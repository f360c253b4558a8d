//! Inline assembly: binds the names of a template to ids, and sends each statement to its section.

mod declarations;
mod images;
mod layout;
mod matrices;
mod requirements;
mod roles;
mod scopes;
mod signatures;
mod types;
mod typing;

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fragment::Words;
use super::function::Emitter;
use super::types::Form;
use crate::diagnostic::Error;
use crate::ir::{Assembly, AssemblyInput, Space, Type, ValueId};
use crate::passes::ParsedTemplate;
use crate::source::Span;
use crate::spirv::assemble::{AssemblyError, NumberType, Piece, Statement, Token};
use crate::spirv::{Section, grammar};

type Result<T> = std::result::Result<T, AssemblyError>;

/// Returns the id of the result, if there is one.
pub fn emit(emitter: &mut Emitter, assembly: &Assembly, ty: Type) -> Option<u32> {
    let span = emitter.fragment.span;
    let parsed = emitter.fragment.context.program.templates.get(assembly.template);
    let mut template = Template {
        emitter,
        assembly,
        parsed,
        statements: &parsed.statements,
        span,
        laid_out: layout::laid_out_names(&parsed.statements),
        extents: FxHashMap::default(),
        names: FxHashMap::default(),
    };
    let result =
        template.emit_statements().map_err(|error| parsed.locate(span, error)).and_then(|()| template.output(ty));
    result.unwrap_or_else(|error| {
        emitter.fragment.fail(error);
        Some(emitter.fragment.new_id())
    })
}

struct Template<'t, 'f, 'a> {
    emitter: &'t mut Emitter<'f, 'a>,
    assembly: &'t Assembly,
    parsed: &'t ParsedTemplate<'t>,
    statements: &'t [Statement<'t>],
    span: Span,
    /// The names of the types that lie in buffers, and so need offsets and strides.
    laid_out: FxHashSet<&'t str>,
    /// Of those among them that have been declared.
    extents: FxHashMap<&'t str, layout::Extent>,
    names: FxHashMap<&'t str, Binding>,
}

#[derive(Clone, Copy)]
struct Binding {
    id: u32,
    /// The id of its type, where that is known.
    ty: Option<u32>,
}

/// Where a statement goes, unless that is among the function's instructions.
fn section(statement: &Statement) -> Option<Section> {
    match (statement.op, statement.operands.first()) {
        (Op::Variable, Some(&Piece::Word(class))) if class != StorageClass::Function as u32 => Some(Section::Globals),
        (Op::FunctionParameter | Op::FunctionEnd, _) => Some(Section::Functions),
        (op, _) => Section::of(op),
    }
}

impl<'t> Template<'t, '_, '_> {
    fn emit_statements(&mut self) -> Result<()> {
        let statements = self.statements;
        self.reserve_ids()?;
        if statements.iter().any(|statement| statement.op == Op::Label || grammar::is_terminator(statement.op)) {
            self.emitter.leave_header();
        }
        // These may name what the template defines later.
        let is_late = |statement: &&Statement| {
            matches!(section(statement), Some(Section::Annotations | Section::Names | Section::ExecutionModes))
        };
        for statement in
            statements.iter().filter(|statement| !is_late(statement)).chain(statements.iter().filter(is_late))
        {
            self.emitter.fragment.span = self.parsed.span_at(self.span, statement.offset);
            match section(statement) {
                Some(section) => self.declaration(statement, section)?,
                None => self.instruction(statement)?,
            }
        }
        self.ensure_open_block();
        Ok(())
    }

    /// Gives ids to the function's own results first, as branches and phis refer forwards.
    fn reserve_ids(&mut self) -> Result<()> {
        let mut defined = FxHashSet::default();
        for (statement, result) in self.statements.iter().filter_map(|statement| Some((statement, statement.result?))) {
            if !defined.insert(result.text) || self.assembly.input(result.text).is_some() {
                return Err(result.error(format!("'%{}' is already defined", result.text)));
            }
            if section(statement).is_none() {
                self.names.insert(result.text, Binding { id: self.emitter.fragment.new_id(), ty: None });
            }
        }
        Ok(())
    }

    /// What follows a terminator goes into a block that nothing reaches.
    fn ensure_open_block(&mut self) {
        if !self.emitter.flow.is_open() {
            let label = self.emitter.fragment.new_id();
            self.emitter.start_block(label);
        }
    }

    fn instruction(&mut self, statement: &Statement<'t>) -> Result<()> {
        if statement.op != Op::Label {
            self.ensure_open_block();
        }
        let mut operands = self.operands(statement)?;
        self.follow_base(statement, &mut operands);
        self.check_types(statement)?;
        self.check_scopes(statement)?;
        if let Some(result) = statement.result {
            let ty = statement.result_type.map(|_| operands[0]);
            let id = self.names[result.text].id;
            self.names.insert(result.text, Binding { id, ty });
            operands.insert(usize::from(ty.is_some()), id);
        }
        self.require_capabilities(statement, &operands);
        match statement.op {
            Op::Variable => self.emitter.variables.push(statement.op, &operands),
            Op::Label => {
                if self.emitter.flow.is_open() {
                    self.emitter.terminate(Op::Branch, &operands);
                }
                self.emitter.start_block(operands[0]);
            }
            Op::Return | Op::ReturnValue => {
                let message = "assembly cannot return, as its function may be inlined; use 'return' after it".into();
                return Err(AssemblyError { offset: statement.offset, message });
            }
            op if grammar::is_terminator(op) => self.emitter.terminate(op, &operands),
            Op::Phi | Op::SelectionMerge | Op::LoopMerge => self.emitter.code.push(statement.op, &operands),
            op => self.emitter.perform(op, &operands),
        }
        Ok(())
    }

    /// Zig's plain pointer is to either class of private memory, and a variable may move from one to the other. So as
    /// the type of an access chain, it takes the class of the chain's base.
    fn follow_base(&mut self, statement: &Statement<'t>, operands: &mut [u32]) {
        let (Op::AccessChain | Op::InBoundsAccessChain, Some(result), Some(Piece::Id(base))) =
            (statement.op, statement.result_type, statement.operands.first())
        else {
            return;
        };
        let Some(&AssemblyInput::Type(Type::Pointer(Space::Private, Some(pointee)))) = self.assembly.input(result.text)
        else {
            return;
        };
        let base_type = self.names[base.text].ty.and_then(|ty| self.emitter.fragment.definition(ty));
        let class = match (self.assembly.input(base.text), base_type) {
            (_, Some((Op::TypePointer, &[class, _]))) => StorageClass::from_u32(class),
            (Some(&AssemblyInput::Pointer(pointer, _)), _) => Some(self.emitter.place(pointer).class),
            _ => None,
        };
        if let Some(class @ (StorageClass::Private | StorageClass::Function)) = class {
            let pointee = self.emitter.fragment.register_type(self.emitter.module.pointees[pointee]);
            operands[0] = self.emitter.fragment.pointer_type(class, pointee);
            self.names.insert(result.text, Binding { id: operands[0], ty: None });
        }
    }

    fn type_of_first_operand(&self, statement: &Statement) -> Option<u32> {
        let Some(Piece::Id(name)) = statement.operands.first() else { return None };
        self.names.get(name.text)?.ty
    }

    /// The words of a statement without its result.
    fn operands(&mut self, statement: &Statement<'t>) -> Result<Words> {
        let mut words = Words::new();
        if let Some(name) = statement.result_type {
            words.push(self.resolve(name)?);
            if !self.emitter.fragment.definition(words[0]).is_some_and(|(op, _)| op.is_type()) {
                return Err(name.error(format!("'%{}' is not a type; pass one with the constraint \"t\"", name.text)));
            }
        }
        for piece in &statement.operands {
            match *piece {
                Piece::Word(word) => words.push(word),
                Piece::Id(name) => words.push(self.resolve(name)?),
                Piece::Number(number) => {
                    let ty = if statement.op == Op::Switch {
                        self.type_of_first_operand(statement)
                    } else {
                        words.first().copied()
                    };
                    words.extend(number.encode_number(
                        match ty.and_then(|ty| self.emitter.fragment.definition(ty)) {
                            Some((Op::TypeInt, &[bits, sign])) => NumberType::Integer { bits, signed: sign == 1 },
                            Some((Op::TypeFloat, &[bits, ..])) => NumberType::Float { bits },
                            _ => return Err(number.error("a number needs an integer or a float type")),
                        },
                    )?);
                }
            }
        }
        self.check_roles(statement)?;
        Ok(words)
    }

    fn resolve(&mut self, name: Token<'t>) -> Result<u32> {
        if let Some(binding) = self.names.get(name.text) {
            return Ok(binding.id);
        }
        let unknown = || name.error(format!("'%{}' is not an input, and is not defined before this", name.text));
        let binding = match *self.assembly.input(name.text).ok_or_else(unknown)? {
            AssemblyInput::Value(value) => {
                let (id, ty) = (self.emitter.id(value), self.emitter.function.type_of(value));
                let form = self.form_of(ty);
                let id = if form == Form::Register { id } else { self.emitter.pack(id, ty) };
                Binding { id, ty: Some(self.emitter.fragment.type_id(ty, form)) }
            }
            AssemblyInput::Pointer(place, _) => self.pointer_input(place),
            AssemblyInput::Type(ty) => Binding { id: self.type_input(ty, name)?, ty: None },
            AssemblyInput::Function(function) if self.emitter.fragment.context.entry_point(function).is_some() => {
                Binding { id: self.emitter.fragment.context.function_id(function), ty: None }
            }
            AssemblyInput::Function(_) => {
                return Err(name.error(format!("'%{}' is a function, but not an entry point", name.text)));
            }
            AssemblyInput::Literal => {
                return Err(name.error(format!("write '${0}' to splice in the constant '{0}'", name.text)));
            }
        };
        self.names.insert(name.text, binding);
        Ok(binding.id)
    }

    /// An aggregate's type is left unknown, as its variable may have given it decorations of its own.
    fn pointer_input(&mut self, pointer: ValueId) -> Binding {
        let (place, fragment) = (self.emitter.place(pointer), &mut *self.emitter.fragment);
        let pointee = place.ty.lane().map(|_| fragment.type_id(place.ty, place.form));
        Binding { id: place.id, ty: pointee.map(|pointee| fragment.pointer_type(place.class, pointee)) }
    }

    fn type_input(&mut self, ty: Type, name: Token) -> Result<u32> {
        let form = self.form_of(ty);
        let fragment = &mut *self.emitter.fragment;
        match ty {
            Type::Pointer(space, Some(pointee)) => {
                let pointee = fragment.context.module.pointees[pointee];
                let is_declared = |statement: &Statement| {
                    statement.op == Op::Variable && statement.result_type.is_some_and(|ty| ty.text == name.text)
                };
                let is_block = space.is_buffer() && !pointee.is_native() && self.statements.iter().any(is_declared);
                let form = if is_block { fragment.block_form(space) } else { fragment.form_in(space) };
                fragment.require_storage(space, pointee);
                let pointee = fragment.type_id(pointee, form);
                Ok(fragment.pointer_type(space.row().class, pointee))
            }
            Type::Pointer(..) => Err(name.error("this pointer points to nothing that has a size")),
            _ => {
                if form == Form::Memory {
                    fragment.require_storage(Space::StorageBuffer, ty);
                }
                Ok(fragment.type_id(ty, form))
            }
        }
    }

    /// Within a template that keeps a type in a buffer, values of that type have their form in memory.
    fn form_of(&self, ty: Type) -> Form {
        let is_stored = |(name, input): &(String, AssemblyInput)| match *input {
            AssemblyInput::Type(Type::Pointer(space, Some(pointee))) => {
                self.emitter.module.pointees[pointee] == ty && self.emitter.fragment.form_in(space) == Form::Memory
            }
            AssemblyInput::Type(other) => other == ty && self.laid_out.contains(name.as_str()),
            AssemblyInput::Pointer(pointer, pointee) => {
                let space = self.emitter.function.type_of(pointer).space();
                pointee == ty && space.is_some_and(|space| self.emitter.fragment.form_in(space) == Form::Memory)
            }
            _ => false,
        };
        if !ty.is_native() && self.assembly.inputs.iter().any(is_stored) { Form::Memory } else { Form::Register }
    }

    fn output(&mut self, ty: Type) -> std::result::Result<Option<u32>, Error> {
        if ty == Type::Void {
            return Ok(None);
        }
        let Some(name) = self.assembly.output.as_deref() else { return Ok(None) };
        let Some(&Binding { id, ty: found }) = self.names.get(name) else {
            return Err(Error::new(self.span, format!("the assembly does not define its output '%{name}'")));
        };
        let (form, fragment) = (self.form_of(ty), &mut *self.emitter.fragment);
        match ty.space() {
            Some(space) if fragment.context.options.is_physical(space) => {
                Ok(Some(self.emitter.compute(Op::ConvertPtrToU, ty, &[id])))
            }
            Some(_) => Err(Error::unsupported(self.span, "assembly that yields a logical pointer")
                .help("load or store in the same template")),
            None if found != Some(fragment.type_id(ty, form)) => {
                let expected = self.emitter.module.type_name(ty);
                Err(Error::new(self.span, format!("the output '%{name}' is not of the declared type '{expected}'")))
            }
            None => Ok(Some(if form == Form::Register { id } else { self.emitter.unpack(id, ty) })),
        }
    }
}
