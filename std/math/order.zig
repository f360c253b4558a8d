//! Comparisons as values.

pub const Order = enum {
    gt,
    lt,
    eq,

    pub fn invert(self: Order) Order {
        return switch (self) {
            .gt => .lt,
            .lt => .gt,
            .eq => .eq,
        };
    }

    /// Null for `eq`, so that `orelse` can go on to the next key.
    pub fn differ(self: Order) ?Order {
        return if (self == .eq) null else self;
    }

    pub fn compare(self: Order, op: CompareOperator) bool {
        return switch (op) {
            .lt => self == .lt,
            .lte => self != .gt,
            .eq => self == .eq,
            .gte => self != .lt,
            .gt => self == .gt,
            .neq => self != .eq,
        };
    }
};

pub const CompareOperator = enum {
    lt,
    lte,
    eq,
    gte,
    gt,
    neq,

    /// The operator that gives the same result with its operands swapped.
    pub fn reverse(op: CompareOperator) CompareOperator {
        return switch (op) {
            .lt => .gt,
            .lte => .gte,
            .gte => .lte,
            .gt => .lt,
            .eq, .neq => op,
        };
    }
};

pub fn order(a: anytype, b: anytype) Order {
    return if (a < b) .lt else if (a > b) .gt else .eq;
}

pub fn compare(a: anytype, op: CompareOperator, b: anytype) bool {
    return switch (op) {
        .lt => a < b,
        .lte => a <= b,
        .eq => a == b,
        .gte => a >= b,
        .gt => a > b,
        .neq => a != b,
    };
}
