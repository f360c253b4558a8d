//! References, renaming and symbols, across files that need not be open.

use serde_json::{Value, json};

use super::client::{Client, uri};
use super::{SHADER, SHARED, ask, edited, project};

/// It has `count` as a field of the light in dead code, as a field of another type, and as a local.
const OTHER: &str = "const Light = @import(\"shared.zig\").Light;\nconst Tally = struct { count: u8 };\npub fn f(light: Light, tally: Tally) u32 {\n    const count = tally.count;\n    return if (false) light.count else (Light{ .count = count, .colour = undefined }).count;\n}\n";

#[test]
fn a_field_is_renamed_wherever_it_is_meant() {
    let (scratch, shader, shared) = project();
    let other = scratch.write("mes ombrés/other.zig", OTHER).canonicalize().unwrap();
    let mut client = Client::start(json!({ "rootUri": uri(&scratch.path("")) }));
    client.open(&shader, SHADER);
    assert_eq!(ask(&mut client, "references", &shader, SHADER, "out.count").as_array().unwrap().len(), 5);
    let before = &SHADER[..SHADER.find("count").unwrap()];
    let changes = &client.ask("rename", &shader, before, json!({ "newName": "total" }))["changes"];
    assert_eq!(edited(SHADER, &changes[uri(&shader)]), SHADER.replace("count", "total"));
    assert_eq!(edited(SHARED, &changes[uri(&shared)]), SHARED.replace("count", "total"));
    let expected =
        OTHER.replace("light.count", "light.total").replace("{ .count", "{ .total").replace(").count", ").total");
    assert_eq!(edited(OTHER, &changes[uri(&other)]), expected);

    let found = client.request("workspace/symbol", json!({ "query": "tlly" }));
    assert_eq!((&found[0]["name"], &found[0]["location"]["uri"]), (&json!("Tally"), &json!(uri(&other))));
    assert_eq!(found[1], Value::Null);
    client.shut_down();
}

#[test]
fn a_rename_that_would_clash_is_refused() {
    let (_scratch, shader, _) = project();
    let mut client = Client::start(json!({}));
    client.open(&shader, SHADER);
    let mut rename = |old: &str, new: &str| {
        client.ask("rename", &shader, &SHADER[..SHADER.rfind(old).unwrap()], json!({ "newName": new }))
    };
    let cases = [
        ("lane", "area", "in scope"),
        ("count", "colour", "two members"),
        ("twice", "Light", "two members"),
        ("lane", "u32", "primitive"),
        ("lane", "while", "not an identifier"),
        ("lane", "a b", "not an identifier"),
        ("spirv", "other", "library"),
    ];
    for (old, new, reason) in cases {
        let answer = rename(old, new);
        assert!(answer["message"].as_str().is_some_and(|message| message.contains(reason)), "{new}: {answer}");
    }
    assert_eq!(edited(SHADER, &rename("lane", "twice")["changes"][uri(&shader)]), SHADER.replace("lane", "twice"));
    client.shut_down();
}
