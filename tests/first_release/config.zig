pub const width = 4;
