//! Peer type resolution: the one type to which several operands coerce.

use smallvec::SmallVec;

use crate::diagnostic::Error;
use crate::pool::{AddressSpace, Pointer, PointerSize, Type, TypeKind, Value};
use crate::sema::{Body, Operand, Outcome};

/// The value that every peer has, if they all have the same.
fn common(mut values: impl Iterator<Item = Option<Value>>) -> Option<Value> {
    let first = values.next()??;
    values.all(|value| value == Some(first)).then_some(first)
}

impl Body<'_, '_> {
    /// The type to which all the operands coerce. It is an error if there is none.
    pub fn peer_type(&mut self, peers: &[Operand]) -> Outcome<Type> {
        if let Some(ty) = self.try_peer_type(peers)? {
            return Ok(ty);
        }
        let first = peers[0];
        let other = peers.iter().rfind(|peer| peer.ty != first.ty).unwrap_or(&first);
        let error = self.no_common_type(first, *other);
        let vector = [first, *other].into_iter().find(|peer| self.pool.lanes(peer.ty).is_some());
        let error = match vector {
            Some(vector) if self.pool.is_number(first.ty) || self.pool.is_number(other.ty) => error
                .help(format!("make a vector of the number with '@as({}, @splat(k))'", self.pool.type_name(vector.ty))),
            _ => self.with_dereference_advice(self.with_dereference_advice(error, first), *other),
        };
        self.raise(error)
    }

    /// The error for two operands that do not coerce to one type.
    pub fn no_common_type(&self, first: Operand, other: Operand) -> Error {
        let message = format!("{} and {} have no type in common", self.show(first.ty), self.show(other.ty));
        let note = |error: Error, peer: Operand| error.note(peer.span, format!("this is {}", self.show(peer.ty)));
        [first, other].into_iter().fold(Error::new(self.here, message), note)
    }

    /// The same, or `None`. Known values count, since they may fit a type that their own does not.
    pub fn try_peer_type(&mut self, all: &[Operand]) -> Outcome<Option<Type>> {
        if all.iter().all(|peer| peer.ty == all[0].ty) {
            return Ok(Some(all.first().map_or(Type::NORETURN, |peer| peer.ty)));
        }
        let peers: SmallVec<[_; 4]> =
            all.iter().copied().filter(|peer| peer.ty != Type::NORETURN && peer.ty != Type::UNDEFINED).collect();
        if peers.len() < all.len() {
            return if peers.is_empty() { Ok(Some(Type::UNDEFINED)) } else { self.try_peer_type(&peers) };
        }
        let any = |test: fn(TypeKind) -> bool| peers.iter().any(|peer| test(self.pool.kind(peer.ty)));
        if peers.iter().all(|peer| self.pool.is_number(peer.ty)) {
            Ok(self.peer_number(&peers))
        } else if any(|kind| matches!(kind, TypeKind::ErrorSet(_) | TypeKind::ErrorUnion { .. })) {
            self.peer_error(&peers)
        } else if any(|kind| matches!(kind, TypeKind::Pointer(Pointer { size: PointerSize::C, .. }))) {
            self.peer_c_pointer(&peers)
        } else if any(|kind| matches!(kind, TypeKind::Optional(_) | TypeKind::Null)) {
            let present = peers.iter().filter(|peer| peer.ty != Type::NULL);
            let payloads: Vec<_> = present.map(|&peer| self.inner_peer(peer, self.pool.as_optional(peer.ty))).collect();
            Ok(self.try_peer_type(&payloads)?.map(|child| self.pool.optional_type(child)))
        } else if any(|kind| matches!(kind, TypeKind::Vector { .. } | TypeKind::Array(_))) {
            self.peer_sequence(&peers)
        } else if any(|kind| matches!(kind, TypeKind::Pointer(_))) {
            self.peer_pointer(&peers)
        } else if any(|kind| matches!(kind, TypeKind::Tuple(_))) {
            self.peer_tuple(&peers)
        } else {
            self.peer_by_coercion(&peers)
        }
    }

    /// Stands for the payload of `peer` if that has the type `inner`, and otherwise is `peer`.
    fn inner_peer(&self, peer: Operand, inner: Option<Type>) -> Operand {
        let payload = peer.value().and_then(|value| self.pool.payload(value)).map(|payload| self.known(payload));
        inner.map_or(peer, |ty| payload.unwrap_or(Operand::placeholder(ty, peer.span)))
    }

    fn peer_number(&mut self, peers: &[Operand]) -> Option<Type> {
        let sized = |ty: &Type| *ty != Type::COMPTIME_INT && *ty != Type::COMPTIME_FLOAT;
        let types = || peers.iter().map(|peer| peer.ty).filter(sized);
        let runtime = || peers.iter().filter(|peer| peer.value().is_none() && sized(&peer.ty));
        if peers.iter().any(|peer| self.pool.is_float(peer.ty)) {
            let widest = types().filter(|&ty| self.pool.is_float(ty)).rev().max_by_key(|&ty| self.pool.float_bits(ty));
            let ty = widest.unwrap_or(Type::COMPTIME_FLOAT);
            return runtime().all(|peer| self.pool.widens(peer.ty, ty)).then_some(ty);
        }
        let widest = |signed| {
            let ints = types().filter_map(|ty| Some((ty, self.pool.as_int(ty).filter(|int| int.signed == signed)?)));
            ints.rev().max_by_key(|(_, int)| int.bits)
        };
        let any_runtime =
            |signed| runtime().any(|peer| self.pool.as_int(peer.ty).is_some_and(|int| int.signed == signed));
        match (widest(true), widest(false)) {
            (Some(signed), Some(unsigned)) if signed.1.bits > unsigned.1.bits => Some(signed.0),
            (Some(_), Some(unsigned)) if !any_runtime(true) && any_runtime(false) => Some(unsigned.0),
            (Some(signed), Some(_)) if !any_runtime(false) && any_runtime(true) => Some(signed.0),
            (Some(signed), Some(unsigned)) if !any_runtime(true) => {
                Some(if unsigned.1.bits > signed.1.bits { unsigned.0 } else { types().next()? })
            }
            (Some(_), Some(_)) => None,
            (one, other) => Some(one.or(other).map_or(Type::COMPTIME_INT, |only| only.0)),
        }
    }

    fn peer_error(&mut self, peers: &[Operand]) -> Outcome<Option<Type>> {
        let (mut merged, mut payloads) = (None, Vec::new());
        for &peer in peers {
            let parts = self.pool.as_error_union(peer.ty);
            let set = parts.map(|parts| parts.0).or(self.pool.is_error_set(peer.ty).then_some(peer.ty));
            if set != Some(peer.ty) {
                payloads.push(self.inner_peer(peer, parts.map(|parts| parts.1)));
            }
            merged = match (merged, set) {
                (Some(Type::ANYERROR), _) | (_, Some(Type::ANYERROR)) => Some(Type::ANYERROR),
                (Some(one), Some(other)) if one != other => Some(self.query().merge_error_sets(one, other)?),
                _ => merged.or(set),
            };
        }
        if payloads.is_empty() {
            return Ok(merged);
        }
        let set = merged.expect("a peer has errors");
        Ok(self.try_peer_type(&payloads)?.map(|payload| self.pool.error_union_type(set, payload)))
    }

    fn peer_sequence(&mut self, peers: &[Operand]) -> Outcome<Option<Type>> {
        let length = self.pool.item_count(peers[0].ty);
        if peers.iter().any(|peer| !self.pool.has_items(peer.ty) || self.pool.item_count(peer.ty) != length) {
            return Ok(None);
        }
        let arrays: Vec<_> = peers.iter().filter_map(|peer| self.pool.as_sequence(peer.ty)).collect();
        let elements: Vec<_> = arrays.iter().map(|array| Operand::placeholder(array.element, self.here)).collect();
        let Some(element) = self.try_peer_type(&elements)? else { return Ok(None) };
        Ok(Some(match peers.iter().find(|peer| self.pool.lanes(peer.ty).is_some()) {
            Some(vector) => self.pool.shaped_like(vector.ty, element),
            None => {
                let sentinel = common(arrays.iter().map(|array| array.sentinel));
                self.pool.array_type(length, element, sentinel)
            }
        }))
    }

    fn peer_tuple(&mut self, peers: &[Operand]) -> Outcome<Option<Type>> {
        let Some(tuples) = peers.iter().map(|peer| self.pool.as_tuple(peer.ty)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        if tuples.iter().any(|fields| fields.len() != tuples[0].len()) {
            return Ok(None);
        }
        let mut items = Vec::new();
        for index in 0..tuples[0].len() {
            let column = tuples.iter().map(|fields| {
                fields[index]
                    .default
                    .map_or(Operand::placeholder(fields[index].ty, self.here), |value| self.known(value))
            });
            let column: Vec<_> = column.collect();
            let Some(ty) = self.try_peer_type(&column)? else { return Ok(None) };
            let values =
                column.into_iter().map(|item| item.value().map_or(Ok(None), |_| Ok(self.coerce(item, ty)?.value())));
            let values = values.collect::<Outcome<Vec<_>>>()?;
            items.push((ty, common(values.into_iter())));
        }
        Ok(Some(self.pool.tuple_type(&items)?))
    }

    /// Functions, and enums with their literals and unions.
    fn peer_by_coercion(&mut self, peers: &[Operand]) -> Outcome<Option<Type>> {
        'candidates: for candidate in peers.iter().map(|peer| peer.ty) {
            let tag = self.enum_of(candidate)?;
            for peer in peers {
                let is_tag = tag.is_some() && (peer.ty == Type::ENUM_LITERAL || Some(peer.ty) == tag);
                if !is_tag && !self.is_compatible(peer.ty, candidate, false)? {
                    continue 'candidates;
                }
            }
            return Ok(Some(candidate));
        }
        Ok(None)
    }

    fn peer_c_pointer(&mut self, peers: &[Operand]) -> Outcome<Option<Type>> {
        let others = peers.iter().filter(|peer| peer.ty != Type::NULL && !self.pool.is_integer(peer.ty));
        let pointers =
            others.map(|peer| self.pool.as_maybe_optional_pointer(peer.ty).filter(|pointer| !pointer.is_slice()));
        let Some(pointers) = pointers.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let pointers: Vec<_> =
            pointers.into_iter().map(|pointer| Pointer { size: PointerSize::C, sentinel: None, ..pointer }).collect();
        self.merge_pointers(&pointers)
    }

    fn peer_pointer(&mut self, peers: &[Operand]) -> Outcome<Option<Type>> {
        let as_pointer = |peer: &Operand| {
            self.pool.as_pointer(peer.ty).or(self.pool.as_function(peer.ty).map(|_| Pointer::to_const(peer.ty)))
        };
        let Some(pointers) = peers.iter().map(as_pointer).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let widest = pointers.iter().map(|pointer| pointer.size).find(|&size| size != PointerSize::One);
        if let (None, Some(merged)) = (widest, self.merge_pointers(&pointers)?) {
            return Ok(Some(merged));
        }
        // Pointers to arrays become slices or many-item pointers. One to a tuple goes along with the rest.
        let size = widest.unwrap_or(PointerSize::Slice);
        let is_tuple =
            |pointer: &Pointer| pointer.size == PointerSize::One && self.pool.as_tuple(pointer.child).is_some();
        let has_tuple = pointers.iter().any(is_tuple);
        let sequences = pointers.iter().filter(|pointer| !is_tuple(pointer)).map(|&pointer| {
            match self.pool.as_array(pointer.child) {
                Some(array) if pointer.size == PointerSize::One => {
                    let is_const = pointer.is_const && array.length_with_sentinel() > 0;
                    Some(Pointer { size, child: array.element, sentinel: array.sentinel, is_const, ..pointer })
                }
                _ => (pointer.size == size).then_some(pointer),
            }
        });
        let without_sentinel =
            |pointer: Pointer| if has_tuple { Pointer { sentinel: None, ..pointer } } else { pointer };
        sequences
            .map(|pointer| pointer.map(without_sentinel))
            .collect::<Option<Vec<_>>>()
            .map_or(Ok(None), |sequences| self.merge_pointers(&sequences))
    }

    /// Pointers of one size: the weakest of their qualifiers, and a child that suits them all.
    fn merge_pointers(&mut self, pointers: &[Pointer]) -> Outcome<Option<Type>> {
        let [mut merged, ref rest @ ..] = *pointers else { return Ok(None) };
        for &other in rest {
            let is_const = merged.is_const || other.is_const;
            let child = if self.is_compatible(other.child, merged.child, !is_const)? {
                merged.child
            } else if self.is_compatible(merged.child, other.child, !is_const)? {
                other.child
            } else {
                return Ok(None);
            };
            if merged.bit_range != other.bit_range {
                return Ok(None);
            }
            let is_explicit = merged.alignment.or(other.alignment).is_some();
            merged = Pointer {
                child,
                space: if merged.space == other.space { merged.space } else { AddressSpace::Generic },
                is_const,
                is_volatile: merged.is_volatile || other.is_volatile,
                allows_zero: merged.allows_zero || other.allows_zero,
                alignment: if is_explicit {
                    Some(self.pointer_alignment(merged)?.min(self.pointer_alignment(other)?))
                } else {
                    None
                },
                sentinel: if self.pool.is_same_sentinel(merged.sentinel, other.sentinel) {
                    merged.sentinel
                } else {
                    None
                },
                ..merged
            };
        }
        Ok(Some(self.pool.pointer_type(merged)))
    }
}
