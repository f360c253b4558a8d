//! Helpers and their calls: direct, through function pointers, through vtables, and recursive.
//!
//! In a program without recursion, a helper calls only those before it, and a function whose address is taken calls none.
//! In the others, every function that can be in a cycle first asks the prelude's `isSpent`, which bounds their calls.

use std::mem;
use std::rc::Rc;

use super::places::Access;
use super::types::{Type, WORD};
use super::{Exit, Generator, Storage, Variable};
use crate::differential::draft::part;

/// The first parameter is a word.
#[derive(Clone, PartialEq)]
pub struct Signature {
    parameters: Vec<Type>,
    result: Type,
}

#[derive(Clone, PartialEq)]
pub struct Function {
    pub name: String,
    signature: Signature,
    /// A method takes a pointer to one of these before its other parameters, as `*anyopaque`.
    context: Option<Type>,
}

/// A type through which functions of one signature are called.
#[derive(PartialEq)]
pub struct Family {
    pub name: String,
    pub members: Vec<Function>,
}

#[derive(Clone)]
enum Callee {
    Named(Function),
    /// A value of this type, which is a function pointer or an object.
    Through(Type, Signature),
}

impl Callee {
    fn signature(&self) -> &Signature {
        match self {
            Self::Named(Function { signature, .. }) | Self::Through(_, signature) => signature,
        }
    }
}

impl Signature {
    fn pointer_type(&self, receiver: &str) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(Type::to_string).collect();
        format!("*const fn ({receiver}{}) {}", parameters.join(", "), self.result)
    }
}

impl Function {
    /// The initialiser of an object whose method this is. `place` gives a place of the context's type.
    pub fn object(&self, place: impl FnOnce(&Type) -> Option<String>) -> Option<String> {
        Some(format!(".{{ .context = @ptrCast(&{}), .vtable = &{}_table }}", place(self.context.as_ref()?)?, self.name))
    }
}

impl Generator {
    fn invent_signature(&mut self) -> Signature {
        let mut parameters = vec![Type::Integer(WORD)];
        parameters.extend((0..self.random.below(3)).map(|_| self.any_type()));
        if !self.one_in(3) {
            parameters.extend(self.pointing_type());
        }
        let result = match self.value_type() {
            ty if !matches!(ty, Type::Fallible(_)) && self.one_in(2) => Type::Fallible(Box::new(ty)),
            ty => ty,
        };
        Signature { parameters, result }
    }

    fn invent_function(&mut self, signature: &Signature, context: Option<Type>) -> Function {
        Function { name: self.name("h"), signature: signature.clone(), context }
    }

    /// Its functions are defined later, by `helpers`.
    pub fn invent_function_pointer(&mut self) -> Type {
        let (name, signature) = (self.name("T"), self.invent_signature());
        self.declare(&format!("const {name} = {};\n", signature.pointer_type("")));
        let members = (0..1 + self.random.below(3)).map(|_| self.invent_function(&signature, None)).collect();
        Type::Function(Rc::new(Family { name, members }))
    }

    /// A context of any type and a vtable, as in `std.mem.Allocator`. Its methods are defined later, by `helpers`.
    pub fn invent_object(&mut self) -> Type {
        let (name, signature) = (self.name("T"), self.invent_signature());
        self.declare(&format!(
            "const {name} = struct {{ context: *anyopaque, vtable: *const {name}_Table }};\n\
            const {name}_Table = struct {{ run: {}, digest: *const fn (*anyopaque) u32 }};\n",
            signature.pointer_type("*anyopaque, ")
        ));
        let members = (0..2).map(|_| self.invent_method(&name, &signature)).collect();
        Type::Object(Rc::new(Family { name, members }))
    }

    fn invent_method(&mut self, object: &str, signature: &Signature) -> Function {
        let context = self.value_type();
        self.declare_global(&context);
        let method = self.invent_function(signature, Some(context.clone()));
        let name = &method.name;
        self.declare(&format!(
            "const {name}_table: {object}_Table = .{{ .run = {name}, .digest = digestOf({context}) }};\n"
        ));
        method
    }

    /// The types through which calls can be made.
    fn families(&self) -> Vec<(Type, Rc<Family>)> {
        let family = |ty: &Type| match ty {
            Type::Function(family) | Type::Object(family) => Some((ty.clone(), family.clone())),
            _ => None,
        };
        self.types.iter().filter_map(family).collect()
    }

    /// Defines the functions that the types name, and some more.
    pub fn helpers(&mut self, is_recursive: bool, plain_count: usize) {
        let mut named: Vec<Function> = self.families().iter().flat_map(|(_, family)| family.members.clone()).collect();
        if is_recursive {
            let result = self.invent_signature().result;
            for _ in 0..self.pick(&[1, 1, 2, 3]).min(4_usize.saturating_sub(named.len())) {
                let signature = Signature { result: result.clone(), ..self.invent_signature() };
                let function = self.invent_function(&signature, None);
                self.functions.push(function.clone());
                named.push(function);
            }
        }
        self.may_call = is_recursive;
        for function in &named {
            self.define_function(function, if is_recursive { Self::recursive_body } else { Self::short_body });
        }
        self.may_call = true;
        for _ in 0..plain_count {
            let signature = self.invent_signature();
            let function = self.invent_function(&signature, None);
            self.define_function(&function, Self::plain_body);
            self.functions.push(function);
        }
    }

    /// `body` is given the parameters, of which the word is the first, and the result type.
    fn define_function(&mut self, function: &Function, body: fn(&mut Self, &[Variable], &Type) -> String) {
        let Function { name, signature: Signature { parameters, result }, context } = function;
        let text = self.scoped(|this| {
            let first = this.variables.len();
            let mut list: Vec<_> =
                parameters.iter().map(|ty| format!("{}: {ty}", this.bind(ty, Storage::Constant))).collect();
            let mut opening = this.opening().to_owned();
            if let Some(context) = context {
                let pointer = this.bind(&Type::Pointer(Box::new(context.clone())), Storage::Constant);
                list.insert(0, "context: *anyopaque".into());
                opening += &format!("const {pointer}: *{context} = @ptrCast(@alignCast(context));\n");
            }
            let bound = this.variables[first..].to_vec();
            opening.extend(bound.iter().map(|parameter| format!("_ = &{};\n", parameter.name)));
            this.exits.push(Exit { jump: "return".into(), operand: Some(result.clone()) });
            format!("fn {name}({}) {result} {{\n{opening}{}}}\n", list.join(", "), body(this, &bound, result))
        });
        let modifier = if self.one_in(3) { "noinline " } else { "" };
        self.declare(&format!("{modifier}{text}"));
    }

    fn plain_body(&mut self, parameters: &[Variable], result: &Type) -> String {
        self.budget = 4;
        let (stores, rest) = (self.stores_through(parameters), self.statements(3));
        format!("{stores}{rest}return {};\n", self.expression(result, 2))
    }

    /// Drivers inline every function that a call may reach, so these stay small. The mark tells them apart.
    fn short_body(&mut self, parameters: &[Variable], result: &Type) -> String {
        self.budget = 1;
        let (mark, stores, rest) = (self.mark(), self.stores_through(parameters), self.statements(1));
        format!("{mark}{stores}{rest}return {};\n", self.expression(result, 1))
    }

    /// Lends its own variables to the calls that it makes. It defers nothing, so that a call can be in tail position.
    fn recursive_body(&mut self, parameters: &[Variable], result: &Type) -> String {
        let (counter, period) = (&parameters[0].name, self.pick(&[3, 4, 8, 32]));
        let mut text = format!("if (isSpent({counter} % {period})) return {};\n", self.expression(result, 1));
        text += &(self.mark() + &self.lendable_variables());
        // These show a store to an outer call's variable that lands in this call's.
        let own = self.variables.iter().filter(|variable| variable.kind != Storage::Global);
        let notes: String = own.map(|variable| part("", &format!("note({});\n", variable.name))).collect();
        text += &(self.stores_through(parameters) + &notes);
        self.budget = 2;
        text += &part("", &format!("{{\n{}}}\n", self.scoped(|this| this.statements(1))));

        let mut callees = self.callees();
        let callee = self.pick(&callees);
        callees.retain(|callee| callee.signature().result == *result);
        let last = if self.one_in(2) { self.try_pick(&callees) } else { None };
        if last.is_none() || self.one_in(3) {
            text += &(part("", &self.call_of(&callee, Some(counter))) + &notes);
        }
        let (preparation, value) = match last {
            Some(callee) => self.invocation(&callee, Some(counter)),
            None => (String::new(), self.expression(result, 1)),
        };
        format!("{text}{preparation}return {value};\n")
    }

    /// Declares variables that the program's pointers and slices can point into.
    fn lendable_variables(&mut self) -> String {
        let types: Vec<Type> = self.types.iter().filter_map(Type::referent).take(2).collect();
        let declare = |ty: &Type| {
            let value = self.expression(ty, 1);
            let name = self.bind(ty, Storage::Local);
            part("", &format!("var {name}: {ty} = {value};\n_ = &{name};\n"))
        };
        types.iter().map(declare).collect()
    }

    fn callees(&self) -> Vec<Callee> {
        let through = |(ty, family): (Type, Rc<Family>)| Callee::Through(ty, family.members[0].signature.clone());
        self.functions.iter().cloned().map(Callee::Named).chain(self.families().into_iter().map(through)).collect()
    }

    /// A statement that makes any call. `None` if there is nothing to call.
    pub fn call(&mut self) -> Option<String> {
        if !self.may_call {
            return None;
        }
        let callee = self.try_pick(&self.callees())?;
        Some(self.call_of(&callee, None))
    }

    /// The call that a program starts with, if it has functions. Each invocation goes to a depth of its own.
    pub fn first_call(&mut self) -> String {
        let mut callees = self.callees();
        callees.retain(|callee| !matches!(callee, Callee::Named(function) if self.functions[0] != *function));
        self.try_pick(&callees).map(|callee| self.call_of(&callee, Some("x"))).unwrap_or_default()
    }

    fn call_of(&mut self, callee: &Callee, counter: Option<&str>) -> String {
        let (preparation, call) = self.invocation(callee, counter);
        let definition = match &callee.signature().result {
            Type::Fallible(payload) if self.can_fail() => self.define(payload, &format!("try {call}")),
            Type::Fallible(payload) if let Some(exit) = self.exit() => {
                self.define(payload, &format!("{call} catch {exit}"))
            }
            result => self.define(result, &call),
        };
        preparation + &definition
    }

    /// A call, and the statements that must come before it. A recursive one counts `counter` down.
    fn invocation(&mut self, callee: &Callee, counter: Option<&str>) -> (String, String) {
        let first = counter.map_or_else(|| self.word(1), |counter| format!("{counter} -% 1"));
        let others = callee.signature().parameters[1..].iter().map(|ty| format!(", {}", self.argument(ty)));
        let arguments = first + &others.collect::<String>();
        match callee {
            Callee::Named(function) => (String::new(), format!("{}({arguments})", function.name)),
            Callee::Through(ty @ Type::Function(_), _) => {
                (String::new(), format!("{}({arguments})", self.expression(ty, 2)))
            }
            Callee::Through(ty, _) => {
                let (object, value) = (self.name("v"), self.expression(ty, 2));
                (format!("const {object} = {value};\n"), format!("{object}.vtable.run({object}.context, {arguments})"))
            }
        }
    }

    /// A pointer often leads to a variable of the caller, or to memory that the caller was lent.
    fn argument(&mut self, ty: &Type) -> String {
        let mut own = self.variables.clone();
        own.retain(|variable| variable.kind != Storage::Global);
        let all = mem::replace(&mut self.variables, own);
        let root = ty.referent().and_then(|referent| Some((self.root(&referent, Access::Address)?, referent)));
        self.variables = all;
        match root {
            Some((root, referent)) if !self.one_in(4) => {
                format!("&{}", self.path(&root, &referent, Access::Address, 1))
            }
            _ => self.expression(ty, 1),
        }
    }
}
