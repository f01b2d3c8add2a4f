//! A query gets `malformed-query` only if no dialect of PromQL could read it.

use serde_json::json;

use crate::{
    gate::{Gate, Verdict, clean, warned},
    support::objects::{self, with},
};

fn judge(query: &str) -> Verdict {
    let metadata = json!({"serverAddress": "http://prometheus:9090", "threshold": "5", "query": query});
    let triggers = json!({"spec": {"triggers": [{"type": "prometheus", "metadata": metadata}]}});
    Gate::default().create(&with(objects::scaled_object("shop", "web", "web"), triggers))
}

#[test]
fn common_slips_are_found() {
    for query in [
        "sum(x{a=b})",
        "sum(x{a=“b”})",
        r#"sum(x{a=\"b\"})"#,
        "sum(x{a=='b'})",
        "sum(x{a:'b'})",
        "sum(x{a='b' c='d'})",
        "sum(x{a='b)",
        "sum(x) sum(y)",
        "sum(x y)",
        "sum(x) by pod",
        "sum(x) or",
        "sum(x) * / 2",
        "sum(x]",
        "rate(x[5 min])",
        "rate(x[5min])",
        "rate(x[])",
    ] {
        assert_eq!(judge(query), warned("malformed-query"), "{query}");
    }
}

#[test]
fn a_grouping_is_seen_through_rounding_and_scaling() {
    for query in ["ceil(sum by (pod) (x) / 2)", "100 * sum(x) by (pod)", "sum by (pod) (withdrawals_total)"] {
        assert_eq!(judge(query), warned("query-of-several-series"), "{query}");
    }
}

#[test]
fn valid_queries_of_any_dialect_are_clean() {
    for query in [
        "sum(rate(x{a=~'b.*', c!='d'}[5m] offset 1h)) or vector(0)",
        "sum(x * on (pod) group_left (node) y) > bool 0",
        "max_over_time(sum(x)[1h : 5m]) @ end()",
        "sum(x) / ignoring (a) sum(y) default 0",
        "sum(x{a='b' or c='d'}) keep_metric_names",
        "WITH (job = 'web') sum(x{a=job})",
        "sum(x{\"a.b\"=\"c\"}[$__rate_interval])",
        "sum by (a) (sum(x))",
        "ceil(sum by (a) (x)) / ceil(scalar(y))",
        "ceil(sum by (app) (x{app='web'}))",
        "sum by (pod) (topk(1, x))",
        "sum(x offset 5m unless y) / on () group_left z # a comment's bracket (",
        "sum(count_over_time({app='web'} | json | unwrap bytes [5m]))",
    ] {
        assert_eq!(judge(query), clean(), "{query}");
    }
}
