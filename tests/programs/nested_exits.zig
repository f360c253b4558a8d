//! Jumps across several loops, blocks and switches, with values that must survive them.

fn search(x: u32) u32 {
    var total: u32 = x;
    const found = rows: for (0..5) |row| {
        var column: u32 = 0;
        columns: while (column < 6) : (column += 1) {
            for (0..4) |layer| {
                total = total *% 5 +% column +% @as(u32, @intCast(row + layer));
                switch (total % 23) {
                    0 => break :rows total >> 3,
                    1, 2 => continue :rows,
                    3 => break :columns,
                    4, 5 => continue :columns,
                    6 => break,
                    7 => continue,
                    8 => return ~total,
                    else => total ^= 9,
                }
                total +%= 2;
            }
            total +%= 3;
        }
        total +%= 7;
    } else 11;
    return found +% total;
}

fn machine(x: u32) u32 {
    var steps: u32 = 0;
    return state: switch (@as(i8, @intCast(x & 7)) - 4) {
        -4, -1 => |value| {
            steps += 1;
            for (0..3) |i| if (x >> @intCast(i + steps) & 3 == 0) continue :state -(value + 1);
            continue :state 2;
        },
        0 => break :state steps,
        2 => {
            steps += 5;
            if (steps < 12) continue :state -1;
            break :state steps * 3;
        },
        else => 100 + steps,
    };
}

pub fn eval(x: u32) u32 {
    const chosen = outer: {
        const inner = inner: {
            if (x & 1 == 0) break :inner search(x >> 1);
            if (x & 2 == 0) break :outer machine(x >> 2);
            break :inner 5;
        };
        if (inner & 4 == 0) break :outer inner;
        break :outer inner +% search(inner);
    };
    return chosen ^ machine(x) << 20;
}
