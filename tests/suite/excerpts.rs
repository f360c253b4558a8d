//! The source text that a rendered diagnostic quotes.

use crate::support::InMemory;

fn rendered(source: &str) -> String {
    let compilation = zspv::check(&zspv::Options::new("main.zig"), &InMemory(source.as_bytes()));
    compilation.diagnostics[0].render(false)
}

/// A wrong sum whose operator is on the second line, after `padding`.
fn sum(padding: &str) -> String {
    format!("comptime {{ _ = true\n{padding}    + 1; }}\n")
}

#[test]
fn a_construct_is_underlined_across_lines_however_they_end() {
    let expected = "  ┌─ main.zig:2:5\n  │  \n1 │   comptime { _ = true\n  │ ╭────────────────^\n2 │ │     + 1; }\n  │ ╰───────^\n";
    let clean = rendered(&sum(""));
    assert!(clean.contains(expected), "{clean}");
    assert_eq!(rendered(&format!("\u{feff}{}", sum("").trim_end().replace('\n', "\r\n"))), clean);
}

#[test]
fn a_tall_or_wide_construct_is_shown_at_its_operator() {
    for (padding, place) in [("\n".repeat(50), "main.zig:52:5"), (" ".repeat(100_000), "main.zig:2:100005")] {
        let shown = rendered(&sum(&padding));
        assert!(shown.contains(place) && shown.contains("+ 1; }") && shown.contains(" ^^^\n"), "{shown}");
        assert!(!shown.contains('╭') && shown.len() < 2000, "{shown}");
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let shown = rendered("const a = \"\u{9b}é\x1b[2J\r\";\n");
    assert!(shown.contains("const a = \"??é?[2J?\";"), "{shown}");
}
