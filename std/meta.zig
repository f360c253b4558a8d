//! Reflection on types and values.

pub const Child = @import("meta/types.zig").Child;
pub const Elem = @import("meta/types.zig").Elem;
pub const sentinel = @import("meta/types.zig").sentinel;
pub const alignment = @import("meta/types.zig").alignment;
pub const containerLayout = @import("meta/types.zig").containerLayout;
pub const declarations = @import("meta/types.zig").declarations;
pub const fieldNames = @import("meta/types.zig").fieldNames;
pub const fieldTypes = @import("meta/types.zig").fieldTypes;
pub const fieldIndex = @import("meta/types.zig").fieldIndex;
pub const FieldEnum = @import("meta/types.zig").FieldEnum;
pub const DeclEnum = @import("meta/types.zig").DeclEnum;
pub const Tag = @import("meta/types.zig").Tag;
pub const BackingInt = @import("meta/types.zig").BackingInt;
pub const Float = @import("meta/types.zig").Float;
pub const ArgsTuple = @import("meta/types.zig").ArgsTuple;
pub const hasFn = @import("meta/types.zig").hasFn;
pub const hasMethod = @import("meta/types.zig").hasMethod;

pub const eql = @import("meta/values.zig").eql;
pub const activeTag = @import("meta/values.zig").activeTag;
pub const isError = @import("meta/values.zig").isError;
pub const tags = @import("meta/values.zig").tags;
pub const stringToEnum = @import("meta/values.zig").stringToEnum;
