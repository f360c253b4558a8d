//! Places: what an expression names, which can then be read, written or pointed to.

use crate::pool::{Address, Base, DeclarationId, Pointer, Type};
use crate::sema::{Body, Operand, Outcome};

#[derive(Clone, Copy)]
pub enum Place {
    /// A value that is not in memory, unless its address is taken.
    Value(Operand),
    /// What a pointer points to.
    Memory(Operand),
    /// Not yet evaluated, since its address can be known before its value.
    Declaration(DeclarationId),
}

/// What will be done with a place. Only what needs an address forces values into memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Read,
    /// It is read after other code has run, so what is in memory stays there until then.
    ReadLater,
    /// A method is called on it, which may or may not take a pointer.
    Receive,
    Address,
}

impl Intent {
    /// Whether a value can stay out of memory.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadLater)
    }
}

impl Body<'_, '_> {
    /// The value that a place has now.
    pub fn read(&mut self, place: Place) -> Outcome {
        match self.value_or_memory(place, Intent::Read)? {
            Place::Memory(pointer) => self.load(pointer),
            Place::Value(operand) => Ok(operand),
            Place::Declaration(_) => unreachable!("a declaration is a value or memory by now"),
        }
    }

    /// A pointer to a place. That of a value points to a constant copy.
    pub fn address(&mut self, place: Place) -> Outcome {
        match place {
            Place::Value(operand) => self.reference(operand),
            Place::Memory(pointer) => Ok(pointer),
            Place::Declaration(declaration) => self.declaration_address(declaration),
        }
    }

    /// Turns a place into memory or a value, as suits taking a part of it with this intent.
    pub fn value_or_memory(&mut self, place: Place, intent: Intent) -> Outcome<Place> {
        match place {
            Place::Declaration(id) if intent.only_reads() && !self.program.declarations[id].is_memory() => {
                let value = self.declaration_value(id)?;
                Ok(Place::Value(self.known(value)))
            }
            Place::Value(_) if intent.only_reads() => Ok(place),
            _ => self.address(place).map(Place::Memory),
        }
    }

    /// The type of a place, which is not read.
    pub fn place_type(&mut self, place: Place) -> Outcome<Type> {
        Ok(match place {
            Place::Value(operand) => operand.ty,
            Place::Memory(pointer) => self.pointer_of(pointer).child,
            Place::Declaration(declaration) => self.declaration_pointer(declaration)?.child,
        })
    }

    /// The type that a place holds, which must be known and defined.
    pub fn read_type(&mut self, place: Place) -> Outcome<Type> {
        let operand = self.read(place)?;
        let value = self.require_defined(operand, "a type")?;
        Ok(self.pool.as_type(value).expect("a value of type 'type'"))
    }

    /// `&declaration`
    fn declaration_address(&mut self, id: DeclarationId) -> Outcome {
        let pointer = self.query().take_address(id)?;
        if self.pool.as_function(pointer.child).is_some() {
            let function = self.declaration_value(id)?;
            let address = self.reference(self.known(function))?;
            let aligned = Pointer { alignment: pointer.alignment, ..self.pointer_of(address) };
            return self.offset_pointer(address, 0, aligned);
        }
        Ok(self.pointer_at(pointer, Address::of(Base::Declaration(id))))
    }
}
