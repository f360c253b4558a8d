//! What a call through a pointer costs. `tests/behaviour/calls.zig` checks the results.

use zspv::Options;

use crate::listing::{Listing, bare_listing};

fn shader(body: &str) -> String {
    format!(
        r#"const gpu = @import("shader");
        const words = gpu.buffer(u32, "words", .{{ .binding = 0 }});
        const Source = struct {{
            state: *anyopaque,
            next: *const fn (*anyopaque) u32,
            fn below(source: Source, limit: u32) u32 {{ return source.next(source.state) % limit; }}
        }};
        fn Counter(comptime step: u32) type {{
            return struct {{
                count: u32,
                fn next(counter: *@This()) u32 {{ counter.count +%= step; return counter.count; }}
                fn erased(state: *anyopaque) u32 {{ return next(@ptrCast(@alignCast(state))); }}
                fn source(counter: *@This()) Source {{ return .{{ .state = counter, .next = erased }}; }}
            }};
        }}
        export fn main() callconv(gpu.compute(1, 1, 1)) void {{
            var counter: Counter(1111) = .{{ .count = words[0] }};
            {body}
        }}"#
    )
}

#[test]
fn a_known_interface_gives_the_code_of_a_direct_call() {
    let through = shader("for (1..words.len) |index| words[index] = counter.source().below(7);");
    let direct = shader("for (1..words.len) |index| words[index] = counter.next() % 7;");
    assert_eq!(bare_listing(&through), bare_listing(&direct));
}

#[test]
fn a_call_has_a_case_only_for_the_functions_that_reach_it() {
    let source = shader(
        "var second: Counter(2222) = .{ .count = 0 };
        var third: Counter(3333) = .{ .count = 0 };
        const sources = [_]Source{ counter.source(), second.source() };
        words[1] = sources[words[1]].below(7);
        words[2] = @intFromBool(sources[words[2]].next == third.source().next);",
    );
    let counts = [("OpSwitch", 1), ("OpConstant 1111", 1), ("OpConstant 2222", 1), ("OpConstant 3333", 0)];
    Listing::of(&source, &Options::new("main.zig")).assert_counts(&counts);
}
