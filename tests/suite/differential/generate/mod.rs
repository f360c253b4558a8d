//! Makes a random program from a seed. Every program is valid Zig, ends, and has one defined result.
//!
//! - Expressions have no side effects, so the order of evaluation does not matter.
//! - Divisors, shift counts and indices are forced into range.
//! - Every loop has a small bound, and so has recursion, as [`functions`] explains.
//! - A variable points only into those declared before it, which outlive it.
//! - No float is subnormal, as [`floats`] explains, and no invocations race, as [`sharing`] does.

mod expressions;
mod floats;
mod functions;
mod layouts;
mod lending;
mod numbers;
mod places;
mod sharing;
mod statements;
mod types;

use super::draft::{Draft, part};
use crate::support::Random;
use functions::Function;
use sharing::Shared;
use types::{Integer, Type, WORD};

/// The declarations of a container with the functions that the prelude's `step` calls. Its private variables come first.
pub fn program(seed: u64) -> Draft {
    let mut generator = Generator::new(seed);
    let (is_sharing, is_recursive) = (generator.one_in(3), generator.one_in(4));
    generator.invent_numbers();
    if is_sharing && generator.one_in(2) {
        generator.start_lending();
    }
    generator.invent_types(is_recursive);
    // A program that shares memory has less private code, and so costs no more than the others.
    let plain_helpers = if is_sharing { usize::from(generator.lent.is_some()) } else { generator.random.below(3) };
    generator.helpers(is_recursive, plain_helpers);
    generator.scoped(|generator| generator.entry(if is_sharing { 2 } else { 12 }));
    if is_sharing {
        generator.phases();
    }
    Draft(generator.declarations)
}

struct Generator {
    random: Random,
    names: usize,
    declarations: String,
    integers: Vec<Integer>,
    types: Vec<Type>,
    /// Those that may be called by name.
    functions: Vec<Function>,
    /// Whether the function in hand may make calls.
    may_call: bool,
    /// The integer whose pointers and slices lead into shared memory too.
    lent: Option<Integer>,
    /// Those in scope, oldest first.
    variables: Vec<Variable>,
    /// Empty before the phases.
    shared: Vec<Shared>,
    /// The jumps that are allowed here, such as `continue :l3`.
    exits: Vec<Exit>,
    /// How many more statements the function may have.
    budget: usize,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    kind: Storage,
}

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Global,
    Local,
    Constant,
}

#[derive(Clone)]
struct Exit {
    jump: String,
    operand: Option<Type>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            random: Random(seed.wrapping_mul(0xd134_2543_de82_ef95)),
            names: 0,
            declarations: String::new(),
            integers: vec![WORD],
            types: vec![Type::Bool, Type::Integer(WORD)],
            functions: Vec::new(),
            may_call: true,
            lent: None,
            variables: Vec::new(),
            shared: Vec::new(),
            exits: Vec::new(),
            budget: 0,
        }
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())].clone()
    }

    fn try_pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare(&mut self, text: &str) {
        self.declarations += &part("", text);
    }

    fn declare_global(&mut self, ty: &Type) {
        let (name, value) = (self.name("g"), self.constant(ty, true));
        self.declare(&format!("pub var {name}: {ty} = {value};\n"));
        self.variables.push(Variable { name, ty: ty.clone(), kind: Storage::Global });
    }

    fn bind(&mut self, ty: &Type, kind: Storage) -> String {
        let name = self.name("v");
        self.variables.push(Variable { name: name.clone(), ty: ty.clone(), kind });
        name
    }

    /// Forgets the variables and the exits that `inside` adds.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, exits) = (self.variables.len(), self.exits.len());
        let result = inside(self);
        self.variables.truncate(variables);
        self.exits.truncate(exits);
        result
    }

    fn invent_numbers(&mut self) {
        for _ in 0..1 + self.random.below(3) {
            let integer = self.invent_integer();
            self.integers.push(integer);
            self.types.push(Type::Integer(integer));
        }
        if self.one_in(3) {
            let bits = self.pick(&[32, 32, 64]);
            self.types.extend([Type::Float(bits), Type::Float(bits)]);
        }
    }

    fn invent_types(&mut self, is_recursive: bool) {
        let count = self.random.below(6);
        let early = self.random.below(count + 1);
        (0..early).for_each(|_| self.add_type(Self::invent_type));
        if is_recursive && !self.one_in(4) {
            self.add_type(|this| {
                let pointee = this.value_type();
                if this.one_in(3) { this.invent_slice(pointee) } else { this.invent_pointer(pointee) }
            });
        }
        if self.one_in(5) {
            self.add_type(Self::invent_function_pointer);
            let table = Type::Array(2 + self.random.below(3), Box::new(self.types[self.types.len() - 1].clone()));
            self.declare_global(&table);
        } else if self.one_in(7) {
            self.add_type(Self::invent_object);
        }
        (early..count).for_each(|_| self.add_type(Self::invent_type));
    }

    fn add_type(&mut self, invent: impl FnOnce(&mut Self) -> Type) {
        let ty = invent(self);
        self.types.push(ty);
    }

    /// What the body of a function starts with.
    fn opening(&self) -> &'static str {
        if self.types.iter().any(|ty| matches!(ty, Type::Float(_))) { "@setFloatMode(.strict);\n" } else { "" }
    }

    fn entry(&mut self, budget: usize) {
        let globals = self.global_notes("");
        self.variables.push(Variable { name: "x".into(), ty: Type::Integer(WORD), kind: Storage::Constant });
        self.exits.push(Exit { jump: "return".into(), operand: None });
        self.budget = budget;
        let locals: String = (0..2).map(|_| part("", &self.declaration())).collect();
        let body = part("", &self.first_call()) + &self.statements(6);
        self.declarations += &format!("fn run(x: u32) void {{\n{}_ = &x;\n{locals}{body}}}\n", self.opening());
        self.declarations += &format!("pub fn eval(x: u32) void {{\nrun(x);\n{globals}}}\n");
    }

    /// Puts each private global into the trace, with statements that start with `prefix`.
    fn global_notes(&self, prefix: &str) -> String {
        let globals = self.variables.iter().filter(|variable| variable.kind == Storage::Global);
        globals.map(|global| part("", &format!("{prefix}note({});\n", global.name))).collect()
    }

    /// One of the types that hold pointers, if there are any.
    fn pointing_type(&mut self) -> Option<Type> {
        let mut types = self.types.clone();
        types.retain(Type::has_pointers);
        self.try_pick(&types)
    }

    /// A type whose values may outlive any variable.
    fn value_type(&mut self) -> Type {
        Some(self.any_type()).filter(|ty| !ty.has_pointers()).unwrap_or(Type::Integer(WORD))
    }
}
