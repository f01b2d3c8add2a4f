//! YAML is read as kubectl reads it.

use scalegate::document::{json, yaml};
use serde_json::{Value, json};

fn read(text: &str) -> Value {
    yaml::read_file(text).remove(0).unwrap().root().to_json()
}

fn error(text: &str) -> String {
    yaml::read_file(text).remove(0).unwrap_err().cause
}

#[test]
fn scalars_have_the_types_of_yaml_1_1() {
    assert_eq!(
        read("[yes, Off, n, yEs, ~, '8080', !!str 1, !Ref a]"),
        json!([true, false, false, "yEs", null, "8080", "1", "a"])
    );
    assert_eq!(read("[010, 0x10, 1_000, +5, 2.0, .5, 1e3, 08]"), json!([8, 16, 1000, 5, 2, 0.5, 1000, 8]));
    assert_eq!(
        read("[1.2.3, 100m, 12:30, 2026-01-01, 1e999]"),
        json!(["1.2.3", "100m", "12:30", "2026-01-01", "1e999"])
    );
}

#[test]
fn json_and_yaml_keep_the_same_parts_of_an_object() {
    let stored = json!({
        "metadata": {"managedFields": [{}]}, "spec": {"status": {"a": [1]}},
        "status": {"scaleFactor": "2", "replicas": 3, "resources": [{"name": "a"}]},
    });
    let kept = json!({"metadata": {}, "spec": {"status": {"a": [1]}}, "status": {"scaleFactor": "2", "replicas": 3}});
    for (mut written, mut kept) in [(json!({"items": [stored]}), json!({"items": [kept]})), (stored, kept)] {
        (written["kind"], kept["kind"]) = (json!("Any"), json!("Any"));
        let text = written.to_string();
        assert_eq!(read(&text), kept);
        assert_eq!(json::read_file(&text, Some).unwrap()[0].root().to_json(), kept);
        assert_eq!(json::read_stored(text.as_bytes()).unwrap().root().to_json(), kept);
    }
}

#[test]
fn a_block_may_start_below_its_key_and_a_value_with_a_percent_name() {
    assert_eq!(read("a:\n  b:\n  |-\n    text\n  c: %MAX%\n"), json!({"a": {"b": "text", "c": "%MAX%"}}));
}

#[test]
fn a_comment_needs_no_space_after_a_token_that_has_ended() {
    let text = "---#one\na: 'b'#two\nc: [d,#three\n  e]\nf: |-#four\n  g#h\n";
    assert_eq!(read(text), json!({"a": "b", "c": ["d", "e"], "f": "g#h"}));
}

#[test]
fn what_only_kubectl_s_parser_allows_is_read_as_it_does() {
    let cases = [
        ("a: [-, b, {c: -}, -]", json!(["-", "b", {"c": "-"}, "-"])),
        ("a: [\n\tb,\n\t\t'c'\n\t]", json!(["b", "c"])),
        (r#"a: ["it\'s", "\\'", 'b\', {"\'": 1}]"#, json!(["it's", "\\'", "b\\", {"'": 1}])),
        ("a: # one\n# two\n|\n  text\n", json!("text\n")),
        ("a: {name: &key app, *key : web}", json!({"name": "app", "app": "web"})),
    ];
    for (text, value) in cases {
        assert_eq!(read(text), json!({"a": value}), "{text}");
    }
    assert!(error("a:\n\tb: 1").contains("tab"));
}

#[test]
fn marks_in_queries_and_addresses_are_no_placeholders() {
    for text in ["{__name__='up'}", "a < b and c > d", "caf%C3%A9", "Queue__HOST__Name", "70%", "__"] {
        assert_eq!(yaml::read_file(&format!("{text:?}")).remove(0).unwrap().root().text(), Some(text));
    }
}

#[test]
fn the_last_of_two_equal_keys_wins() {
    assert_eq!(read("a: 1\nb: 2\na: {c: 3}"), json!({"a": {"c": 3}, "b": 2}));
}

#[test]
fn merges_apply_in_order_and_the_first_of_a_list_wins() {
    let merged = read("a: &a {x: 1, v: 1}\nb: &b {x: 2, z: 2}\nc: {v: 0, <<: [*a, *b], z: 3}\nd: [*a]");
    assert_eq!((&merged["c"], &merged["d"]), (&json!({"x": 1, "v": 1, "z": 3}), &json!([{"x": 1, "v": 1}])));
}

#[test]
fn alias_bombs_cycles_and_deep_nesting_meet_their_limits() {
    let levels = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1));
    assert!(error(&format!("a0: &a0 x\n{}", levels.collect::<String>())).contains("aliases expand to too many values"));
    assert!(error("a: &a [*a]").contains("inside its own anchor"));
    assert!(error(&"- ".repeat(10_000)).contains("limit"));
    let chain = (1..200).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1));
    assert!(error(&format!("a0: &a0 x\n{}", chain.collect::<String>())).contains("nest deeper"));
}
