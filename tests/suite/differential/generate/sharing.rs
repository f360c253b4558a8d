//! Buffers and workgroup variables, and the phases in which invocations use them together.
//!
//! Nothing races, whatever a phase does and in whatever order its invocations run. Each variable has one [`Role`] for a
//! whole phase, and a barrier ends the phase. No barrier orders workgroups, so a buffer either has a row for each of
//! them, or keeps one role throughout and is read only by the host.

use super::layouts::{Layout, Leaf, Scalar};
use super::types::{Integer, Type, WORD};
use super::{Exit, Generator, Storage, Variable, numbers};
use crate::differential::batch::{BUFFERS, BYTES_PER_INVOCATION, GROUPS, INVOCATIONS, LANES, PHASES};
use crate::differential::draft::part;

/// An array that invocations share.
#[derive(Clone)]
pub struct Shared {
    /// An expression that names the array.
    array: String,
    kind: Kind,
    item: Layout,
    length: usize,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Workgroup,
    /// The row of a buffer that belongs to this workgroup.
    Row,
    Buffer,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    /// Any invocation reads any of it.
    Read,
    /// Its bytes, but for the first few, are cut into pieces, and each has one owner.
    Pieces { piece: Piece, skipped: usize, owner: String },
    /// Each number of one of its type's divisions has one owner.
    Leaves { division: usize, owner: String },
    /// Any invocation applies this operation, which commutes, to any word.
    Atomic { operation: &'static str, word: Integer },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Number(Scalar),
    /// An array. Those of three items straddle words.
    Row(usize, Integer),
}

impl Piece {
    fn size(self) -> usize {
        match self {
            Self::Number(scalar) => scalar.bits() / 8,
            Self::Row(length, item) => length * item.bits / 8,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Number(scalar) => scalar.name(),
            Self::Row(length, item) => format!("[{length}]{item}"),
        }
    }
}

impl Kind {
    /// How many invocations share it.
    fn sharers(self) -> usize {
        if self == Self::Buffer { INVOCATIONS } else { LANES }
    }

    fn size(self) -> usize {
        self.sharers() * BYTES_PER_INVOCATION
    }

    fn pointer(self, alignment: usize, pointee: &str) -> String {
        let space = if self == Self::Workgroup { "group_space" } else { "buffer_space" };
        format!("*align({alignment}) addrspace({space}) {pointee}")
    }

    /// `address`, cast to a pointer to `pointee`.
    fn cast(self, address: &str, alignment: usize, pointee: &str) -> String {
        format!("@as({}, @ptrCast(@alignCast({address})))", self.pointer(alignment, pointee))
    }
}

impl Shared {
    /// A pointer to its bytes as an array of pieces.
    pub fn view(&self, piece: Piece, skipped: usize) -> String {
        let (kind, whole) = (self.kind, format!("&{}", self.array));
        let pieces = format!("[{}]{}", (kind.size() - skipped) / piece.size(), piece.name());
        if skipped == 0 {
            return kind.cast(&whole, 1 << piece.size().trailing_zeros(), &pieces);
        }
        let bytes = kind.cast(&whole, 1, &format!("[{}]u8", kind.size()));
        kind.cast(&format!("&{bytes}[{skipped}]"), 1, &pieces)
    }
}

impl Generator {
    /// Declares shared memory, and the public functions that `step` in the prelude looks for.
    pub fn phases(&mut self) {
        for number in 0..self.random.below(3) {
            self.declare_workgroup_variable(number);
        }
        for number in 0..(self.random.below(BUFFERS) + 1).saturating_sub(self.shared.len() / 2) {
            self.declare_buffer(number);
        }
        for number in 1..=PHASES {
            self.change_roles(number);
            self.scoped(|this| this.phase(number));
        }
    }

    fn invent_shared(&mut self, array: String, kind: Kind) -> Shared {
        let size = self.pick(&[2, 4, 4, 4, 8, 8, 16]);
        let item = self.invent_layout(size, 2);
        let mut shared = Shared { array, kind, item, length: kind.size() / size, role: Role::Read };
        shared.role = self.writing_role(kind);
        shared
    }

    fn declare_workgroup_variable(&mut self, number: usize) {
        let name = self.name("s");
        let shared = self.invent_shared(name.clone(), Kind::Workgroup);
        let Shared { item: Layout { name: item, literal, .. }, length, .. } = &shared;
        let each = format!("var index = lane;\nwhile (index < {length}) : (index += lanes)");
        self.declare(&format!(
            "var {name}: [{length}]{item} align(8) addrspace(group_space) = undefined;\n\
            pub fn fill{number}(lane: u32) void {{\n{each} {name}[index] = {literal};\n}}\n\
            pub fn check{number}(lane: u32) void {{\n{each} note({name}[{length} - 1 - index]);\n}}\n"
        ));
        self.shared.push(shared);
    }

    fn declare_buffer(&mut self, number: usize) {
        let (name, kind) = (self.name("B"), self.pick(&[Kind::Row, Kind::Row, Kind::Buffer]));
        let (rows, row) =
            if kind == Kind::Row { (format!("[{GROUPS}]"), "[id / lanes]") } else { (String::new(), ".*") };
        let shared = self.invent_shared(format!("buffer({name}, position, {number}){row}"), kind);
        self.declare(&format!("const {name} = {rows}[{}]{};\n", shared.length, shared.item.name));
        self.shared.push(shared);
    }

    fn change_roles(&mut self, phase: usize) {
        for index in 0..self.shared.len() {
            let Shared { kind, role, .. } = self.shared[index].clone();
            let sibling =
                self.shared[..index].last().filter(|sibling| sibling.kind.sharers() == kind.sharers()).cloned();
            self.shared[index].role = match sibling {
                _ if kind == Kind::Buffer && phase > 1 => role,
                // A pointer can then be chosen between the two.
                Some(sibling) if !self.one_in(3) => sibling.role,
                _ if phase > 1 && role != Role::Read && !self.one_in(3) => Role::Read,
                _ => self.writing_role(kind),
            };
        }
    }

    fn writing_role(&mut self, kind: Kind) -> Role {
        // An odd factor permutes the invocations.
        let owner = format!("((id * {} + {}) % {})", self.pick(&[1, 1, 3, 7]), self.random.below(4), kind.sharers());
        if !self.one_in(3)
            && let Some(piece) = self.lendable_piece()
        {
            return Role::Pieces { piece, skipped: 0, owner };
        }
        match self.random.below(8) {
            0 | 1 => Role::Leaves { division: self.random.below(2), owner },
            2 | 3 => Role::Atomic {
                operation: self.pick(&["Add", "Add", "Sub", "And", "Or", "Xor", "Min", "Max"]),
                word: Integer { signed: self.one_in(3), bits: 32 },
            },
            _ => {
                let (piece, skipped) = self.cut();
                Role::Pieces { piece, skipped, owner }
            }
        }
    }

    /// A type of piece, and how many bytes come before the first.
    fn cut(&mut self) -> (Piece, usize) {
        let piece = match self.pick(&[1, 1, 1, 2, 2, 2, 3, 4, 8]) {
            3 => Piece::Row(3, Integer { signed: false, bits: 8 }),
            size => Piece::Number(self.invent_scalar(size)),
        };
        (piece, if piece.size() < 8 && self.one_in(5) { 1 + self.random.below(3) } else { 0 })
    }

    fn phase(&mut self, number: usize) {
        for name in ["id", "x"] {
            self.variables.push(Variable { name: name.into(), ty: Type::Integer(WORD), kind: Storage::Constant });
        }
        self.exits = vec![Exit { jump: "return".into(), operand: None }];
        self.budget = 3;
        let uses: String = self.shared.clone().iter().map(|shared| part("", &self.use_of(shared))).collect();
        let mut rest = self.lending();
        if !rest.is_empty() {
            rest = self.global_notes("defer ") + &rest;
        }
        if self.one_in(3) {
            rest += &self.statements(1);
        }
        self.declare(&format!(
            "pub fn phase{number}(id: u32, x: u32) void {{\n{}_ = .{{ &id, &x }};\n{uses}{rest}}}\n",
            self.opening()
        ));
    }

    /// A statement that uses some shared memory as its role allows. `None` outside the phases.
    pub fn shared_use(&mut self) -> Option<String> {
        let shared = self.try_pick(&self.shared.clone())?;
        Some(self.use_of(&shared))
    }

    fn use_of(&mut self, shared: &Shared) -> String {
        match &shared.role {
            Role::Read => self.reading(shared),
            Role::Pieces { piece, skipped, owner } => self.piece_store(shared, *piece, *skipped, owner),
            Role::Leaves { division, owner } => self.leaf_store(shared, &shared.item.divisions[*division], owner),
            Role::Atomic { operation, word } => self.atomic_update(shared, operation, *word),
        }
    }

    /// What `address` gives for `shared`, or a choice between that and what it gives for a variable of the same role.
    /// Only a plain pointer is chosen between a buffer and workgroup memory.
    fn chosen_pointer(
        &mut self,
        shared: &Shared,
        is_plain: bool,
        address: impl Fn(&mut Self, &Shared) -> String,
    ) -> String {
        let first = address(self, shared);
        if self.one_in(2) {
            return first;
        }
        let mut peers = self.shared.clone();
        peers.retain(|peer| peer.kind.sharers() == shared.kind.sharers() && peer.role == shared.role);
        peers.retain(|peer| is_plain || peer.kind == shared.kind);
        let peer = self.pick(&peers);
        format!("(if ({}) {first} else {})", self.condition(0), address(self, &peer))
    }

    fn any_item(&mut self, shared: &Shared) -> String {
        format!("{}[{} % {}]", shared.array, self.word(0), shared.length)
    }

    /// A pointer to a piece, which is one of the owner's if there is an owner.
    pub fn piece_pointer(
        &mut self,
        shared: &Shared,
        piece: Piece,
        skipped: usize,
        owner: Option<&str>,
        is_plain: bool,
    ) -> String {
        let (count, sharers) = ((shared.kind.size() - skipped) / piece.size(), shared.kind.sharers());
        self.chosen_pointer(shared, is_plain, |this, shared| {
            let index = match owner {
                Some(owner) => format!("{} % {} * {sharers} + {owner}", this.round(), count / sharers),
                None => format!("{} % {count}", this.word(0)),
            };
            format!("(&{}[{index}])", shared.view(piece, skipped))
        })
    }

    /// Picks among an owner's parts. Neighbours meet in a word only if they pick alike, so they often do.
    fn round(&mut self) -> String {
        if self.one_in(2) { self.word(0) } else { self.random.below(8).to_string() }
    }

    fn reading(&mut self, shared: &Shared) -> String {
        let place = match self.random.below(6) {
            4 => return self.slice_reading(shared),
            5 => {
                let (name, address) = (self.name("v"), format!("&{}", self.any_item(shared)));
                let pointer = self.maybe_private(&shared.item.name, &shared.item.literal, &address, &name);
                return format!("{{\n{pointer}note({name});\n}}\n");
            }
            0 => self.any_item(shared),
            1 => {
                let leaves = self.pick(&shared.item.divisions);
                self.any_item(shared) + &self.pick(&leaves).path
            }
            _ => {
                let (piece, skipped) = self.cut();
                self.piece_pointer(shared, piece, skipped, None, true) + ".*"
            }
        };
        format!("note({place});\n")
    }

    /// Bits that differ between invocations. A float is only moved, so it may have any.
    fn stored_bits(&mut self, bits: usize) -> String {
        let word = format!("({} +% id *% 0x9e3779b1)", self.word(1));
        format!("@bitCast({})", numbers::spread(&word, Integer { signed: false, bits }))
    }

    fn piece_store(&mut self, shared: &Shared, piece: Piece, skipped: usize, owner: &str) -> String {
        let is_plain = self.one_in(2);
        let (pointer, value) =
            (self.piece_pointer(shared, piece, skipped, Some(owner), is_plain), self.stored_bits(8 * piece.size()));
        match piece {
            Piece::Number(Scalar::Integer(_)) if self.one_in(3) => format!("{pointer}.* +%= {value};\n"),
            _ if self.one_in(4) => {
                let name = self.name("h");
                let ty = if is_plain {
                    format!("*align(1) {}", piece.name())
                } else {
                    shared.kind.pointer(1, &piece.name())
                };
                self.declare(&format!(
                    "noinline fn {name}(to: {ty}, value: {}) void {{\nto.* = value;\n}}\n",
                    piece.name()
                ));
                format!("{name}({pointer}, {value});\n")
            }
            _ => format!("{pointer}.* = {value};\n"),
        }
    }

    /// Neighbouring invocations own the numbers of one item.
    fn leaf_store(&mut self, shared: &Shared, leaves: &[Leaf], owner: &str) -> String {
        let (count, name) = (leaves.len(), self.name("v"));
        let items = shared.kind.sharers().div_ceil(count);
        let index = format!("{} % {} * {items} + {owner} / {count}", self.round(), shared.length / items);
        let first = self.random.below(count.saturating_sub(3).max(1));
        let prongs = leaves.iter().enumerate().skip(first).take(3).map(|(position, leaf)| {
            part("", &format!("{position} => {name}.*{} = {},\n", leaf.path, self.stored_bits(leaf.scalar.bits())))
        });
        let prongs: String = prongs.collect();
        let address = format!("&{}[{index}]", shared.array);
        let pointer = match self.one_in(3) {
            true => self.maybe_private(&shared.item.name, &shared.item.literal, &address, &name),
            false => format!("const {name} = {address};\n"),
        };
        format!("{{\n{pointer}_ = &{name};\nswitch ({owner} % {count}) {{\n{prongs}else => {{}},\n}}\n}}\n")
    }

    fn atomic_update(&mut self, shared: &Shared, operation: &str, word: Integer) -> String {
        let is_plain = self.one_in(2);
        let pointer = self.chosen_pointer(shared, is_plain, |this, shared| {
            let mut leaves = shared.item.divisions.concat();
            leaves.retain(|leaf| !leaf.is_lane && leaf.scalar.bits() >= word.bits);
            match this.try_pick(&leaves) {
                Some(leaf) if !this.one_in(3) => {
                    shared.kind.cast(&format!("&{}{}", this.any_item(shared), leaf.path), 4, &word.to_string())
                }
                _ => {
                    let words = shared.view(Piece::Number(Scalar::Integer(word)), 0);
                    format!("&{words}[{} % {}]", this.word(0), shared.kind.size() / 4)
                }
            }
        });
        let (value, order) = (self.stored_bits(word.bits), self.pick(&["monotonic", "monotonic", "acq_rel"]));
        let update = |pointer: &str| format!("_ = @atomicRmw({word}, {pointer}, .{operation}, {value}, .{order});\n");
        if !is_plain || self.one_in(2) {
            return update(&pointer);
        }
        let name = self.name("v");
        format!("{{\n{}{}}}\n", self.maybe_private(&word.to_string(), "77", &pointer, &name), update(&name))
    }
}
