//! No input causes a panic, so here the transport stands in for a bug. Other faults are tested on the binary.

use std::sync::atomic::{AtomicBool, Ordering};

use axum::{Router, body::Body, http::Uri};

use super::*;

#[tokio::test]
async fn a_panic_makes_its_kind_fail_until_a_retry_works() {
    static HAS_BUG: AtomicBool = AtomicBool::new(true);
    let api_server = Router::new().fallback(async |uri: Uri| {
        assert!(!(uri.path().ends_with("/deployments") && HAS_BUG.load(Ordering::Relaxed)), "a bug");
        if uri.query().is_some_and(|query| query.contains("watch=true")) {
            Body::from_stream(futures::stream::pending::<std::io::Result<String>>())
        } else {
            Body::from(r#"{"metadata": {"resourceVersion": "1"}, "items": []}"#)
        }
    });
    let metrics = WatchMetrics::default();
    let watches =
        Watches::new(Client::new(api_server, "default"), Arc::default(), SharedView::default(), metrics.clone());
    let (settled, first_sync) = oneshot::channel();
    tokio::spawn(watches.run(settled, None));
    let is_synced = |kind| metrics.synced.get_or_create(&[("kind", kind)]).get() == 1;
    let is_failing = |kind| metrics.failing.get_or_create(&[("kind", kind)]).get() == 1;

    first_sync.await.unwrap();
    assert!(is_failing("Deployment") && !is_synced("Deployment"));
    assert!(!is_failing("StatefulSet") && is_synced("StatefulSet"));

    HAS_BUG.store(false, Ordering::Relaxed);
    let recovery = async {
        while is_failing("Deployment") || !is_synced("Deployment") {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), recovery).await.unwrap();
}
