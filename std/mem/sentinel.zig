//! Measures sequences that end in a sentinel.

const meta = @import("../meta.zig");

pub fn findSentinel(comptime T: type, comptime sentinel: T, p: [*:sentinel]const T) usize {
    var index: usize = 0;
    while (p[index] != sentinel) index += 1;
    return index;
}

/// The length of a many-item pointer with a sentinel, or of a C string.
pub fn len(value: anytype) usize {
    return span(value).len;
}

/// A many-item pointer with a sentinel, or a C string, as a slice. Null stays null.
pub fn span(ptr: anytype) Span(@TypeOf(ptr)) {
    if (@typeInfo(@TypeOf(ptr)) == .optional) return span(ptr orelse return null);
    return sliceTo(ptr, comptime terminator(@TypeOf(ptr)).?);
}

/// The items before the first `end`, or all if the length is known and there is none.
pub fn sliceTo(ptr: anytype, comptime end: meta.Elem(@TypeOf(ptr))) SliceTo(@TypeOf(ptr), end) {
    const T = @TypeOf(ptr);
    if (@typeInfo(T) == .optional) return sliceTo(ptr orelse return null, end);
    const is_bounded = @typeInfo(T).pointer.size == .one or @typeInfo(T).pointer.size == .slice;
    const own = comptime meta.sentinel(T);
    var index: usize = 0;
    while ((!is_bounded or index < ptr.len) and ptr[index] != end and (is_bounded or own == null or ptr[index] != own.?)) index += 1;
    return if (comptime meta.sentinel(SliceTo(T, end)) != null) ptr[0..index :end] else ptr[0..index];
}

fn terminator(comptime T: type) ?meta.Elem(T) {
    return if (@typeInfo(T).pointer.size == .c) 0 else meta.sentinel(T);
}

fn Span(comptime T: type) type {
    if (@typeInfo(T) == .optional) return ?Span(@typeInfo(T).optional.child);
    const size = @typeInfo(T).pointer.size;
    if (size == .one or size == .slice or terminator(T) == null) @compileError("'" ++ @typeName(T) ++ "' is not a many-item pointer with a sentinel");
    return SliceTo(T, terminator(T).?);
}

/// The slice has `end` as its sentinel if that is the only thing that can stop the search.
fn SliceTo(comptime T: type, comptime end: meta.Elem(T)) type {
    if (@typeInfo(T) == .optional) return ?SliceTo(@typeInfo(T).optional.child, end);
    const info = @typeInfo(T).pointer;
    var attributes = info.attrs;
    attributes.@"allowzero" = attributes.@"allowzero" and info.size != .c;
    const is_terminated = if (meta.sentinel(T)) |own| own == end else info.size == .c or info.size == .many;
    return @Pointer(.slice, attributes, meta.Elem(T), if (is_terminated) end else null);
}
