//! A large `List` is read an item at a time, and reads the same as if it were read whole.

use scalegate::document::{
    Document,
    parts::{self, Lists, Part},
};
use serde_json::{Value, json};

/// Enough for a list that is worth splitting.
const ITEMS: usize = 3000;

/// Each object with the place of its name, and how many documents they came in.
fn read(text: &str, lists: Lists) -> (Vec<(Value, usize)>, usize) {
    let keep = |_: Document, part: Part| vec![part];
    let parts = if text.starts_with('{') {
        parts::read_json(text, lists, &keep).unwrap()
    } else {
        parts::read_yaml(text, lists, &|_| true, &keep).flat_map(Result::unwrap).collect()
    };
    let mut objects = Vec::new();
    for mut document in parts.iter().map(|part| part.read_again(text)) {
        for index in document.split_lists() {
            let root = document.object(index);
            objects.push((root.to_json(), root.get("name").source_range().start));
        }
    }
    (objects, parts.len())
}

fn yaml_list(first_item: &str, end: &str) -> String {
    let items: String = (1..ITEMS).map(|at| format!("- kind: Any\n  name: é{at}\n  list:\n  - a\n")).collect();
    format!("# A dump\napiVersion: v1\nitems:\n{first_item}{items}{end}")
}

#[test]
fn a_list_as_kubectl_writes_it_is_split() {
    let block = yaml_list("-\n  kind: Any\n\n# comment\n  name: |\n    - a\n", "kind: List\n");
    let indented = block.replace("\n-", "\n  -").replace("\n  name", "\n    name").replace("\n  kind", "\n    kind");
    let indented = indented.replace("\n  list:\n  - a", "").replace("    - a", "      - a");
    let items: Vec<_> = (0..ITEMS).map(|at| json!({"kind": "Any", "name": format!("é{at}")})).collect();
    let json = format!("{:#}", json!({"items": items, "kind": "List"}));
    for text in [block.replace('\n', "\r\n"), block, indented, json] {
        let (objects, documents) = read(&text, Lists::ByItem);
        assert_eq!((objects.len(), documents), (ITEMS, ITEMS), "{}", &text[..60]);
        assert_eq!(objects, read(&text, Lists::Whole).0);
    }
}

#[test]
fn a_list_whose_items_do_not_stand_alone_is_read_whole() {
    let plain = "- {kind: Any}\n";
    let cases = [
        ("an alias of another item", yaml_list("- &first {kind: Any}\n", "- *first\nkind: List\n")),
        ("a dash inside quotes", yaml_list("- name: 'a\n- b'\n", "kind: List\n")),
        ("a type that the items lack", yaml_list(plain, "kind: AnyList\n")),
        ("a second key", yaml_list(plain, "kind: List\nitems: [{kind: Other}]\n")),
        ("no list", yaml_list(plain, "kind: Other\n")),
    ];
    for (case, text) in cases {
        assert_eq!(read(&text, Lists::ByItem), read(&text, Lists::Whole), "{case}");
    }
}
