//! Makes a random program from a seed. Every program is valid Zig, ends, and has one defined result.
//!
//! - Expressions have no side effects, so the order of evaluation does not matter.
//! - Divisors, shift counts and indices are forced into range.
//! - Every loop has a small bound, and a function calls only those before it.
//! - A variable points only into those declared before it, which outlive it.
//! - No float is subnormal, as [`floats`] explains, and no invocations race, as [`sharing`] does.

mod expressions;
mod floats;
mod layouts;
mod numbers;
mod places;
mod sharing;
mod statements;
mod types;

use super::draft::{Draft, part};
use crate::support::Random;
use sharing::Shared;
use types::{Integer, Type, WORD};

/// The declarations of a container with the functions that the prelude's `step` calls. Its private variables come first.
pub fn program(seed: u64) -> Draft {
    let mut generator = Generator::new(seed);
    for _ in 0..1 + generator.random.below(3) {
        let integer = generator.invent_integer();
        generator.integers.push(integer);
        generator.types.push(Type::Integer(integer));
    }
    if generator.one_in(3) {
        let bits = generator.pick(&[32, 32, 64]);
        generator.types.extend([Type::Float(bits), Type::Float(bits)]);
    }
    for _ in 0..generator.random.below(6) {
        let ty = generator.invent_type();
        generator.types.push(ty);
    }
    // A program that shares memory has less private code, and so costs no more than the others.
    if generator.one_in(3) {
        generator.entry(2);
        generator.phases();
    } else {
        for _ in 0..generator.random.below(3) {
            generator.helper();
        }
        generator.entry(12);
    }
    Draft(generator.declarations)
}

struct Generator {
    random: Random,
    names: usize,
    declarations: String,
    integers: Vec<Integer>,
    types: Vec<Type>,
    functions: Vec<Function>,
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
struct Function {
    name: String,
    parameters: Vec<Type>,
    result: Type,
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

    fn helper(&mut self) {
        let name = self.name("h");
        let mut parameters = vec![Type::Integer(WORD)];
        parameters.extend((0..self.random.below(3)).map(|_| self.any_type()));
        let result = match self.value_type() {
            ty if !matches!(ty, Type::Fallible(_)) && self.one_in(2) => Type::Fallible(Box::new(ty)),
            ty => ty,
        };
        let text = self.scoped(|this| {
            let names: Vec<String> = parameters.iter().map(|ty| this.bind(ty, Storage::Constant)).collect();
            let list: Vec<String> = names.iter().zip(&parameters).map(|(name, ty)| format!("{name}: {ty}")).collect();
            let uses: String = names.iter().map(|name| format!("_ = &{name};\n")).collect();
            this.exits.push(Exit { jump: "return".into(), operand: Some(result.clone()) });
            this.budget = 4;
            let (body, value) = (this.statements(3), this.expression(&result, 2));
            format!("fn {name}({}) {result} {{\n{}{uses}{body}return {value};\n}}\n", list.join(", "), this.opening())
        });
        self.declare(&text);
        self.functions.push(Function { name, parameters, result });
    }

    /// What the body of a function starts with.
    fn opening(&self) -> &'static str {
        if self.types.iter().any(|ty| matches!(ty, Type::Float(_))) { "@setFloatMode(.strict);\n" } else { "" }
    }

    fn entry(&mut self, budget: usize) {
        let globals: String =
            self.variables.iter().map(|global| part("", &format!("note({});\n", global.name))).collect();
        self.variables.push(Variable { name: "x".into(), ty: Type::Integer(WORD), kind: Storage::Constant });
        self.exits.push(Exit { jump: "return".into(), operand: None });
        self.budget = budget;
        let locals: String = (0..2).map(|_| part("", &self.declaration())).collect();
        let body = self.statements(6);
        self.declarations += &format!("fn run(x: u32) void {{\n{}_ = &x;\n{locals}{body}}}\n", self.opening());
        self.declarations += &format!("pub fn eval(x: u32) void {{\nrun(x);\n{globals}}}\n");
    }

    /// A type whose values may outlive any variable.
    fn value_type(&mut self) -> Type {
        Some(self.any_type()).filter(|ty| !ty.has_pointers()).unwrap_or(Type::Integer(WORD))
    }
}
