//! What the chart renders, and that an API server and the binary accept it.

use std::collections::BTreeSet;

use scalegate::{
    engine::Engine,
    families::{Intake, Kind},
    model::kind::Role,
};
use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, broken_hpa, set_mode, shared},
    support::{
        chart::{self, NAME, SERVICE_HOST},
        cluster::Cluster,
        eventually, objects,
        process::{Ran, Scratch, run},
        stand_ins, tools,
        webhook::{Webhook, write_certificates},
    },
};

const EVERY_OPTION: &str = include_str!("every-option.yaml");

/// `None` is a skip, as for [`Cluster::start`].
pub fn template(values: &str) -> Option<Ran> {
    template_of(&chart::path(), &[], values)
}

fn template_of(chart: &str, more_args: &[&str], values: &str) -> Option<Ran> {
    let args = ["template", NAME, chart, "--namespace", NAME, "--values=-"];
    tools::available(&["helm"]).then(|| run(tools::command("helm").args(args).args(more_args), values))
}

pub fn render(values: &str) -> Option<Vec<Value>> {
    Some(serde_saphyr::from_multiple(&template(values)?.success().stdout).unwrap())
}

/// Each webhook as "name failurePolicy timeoutSeconds path". A path that the replicas fill in is null.
pub fn webhooks(rendered: &[Value]) -> Vec<String> {
    let describe = |hook: &Value| {
        let path = &hook["clientConfig"]["service"]["path"];
        let text = format!("{} {} {} {path}", hook["name"], hook["failurePolicy"], hook["timeoutSeconds"]);
        text.replace('"', "").replace(".scalegate.internal", "")
    };
    rendered.iter().filter_map(|object| object["webhooks"].as_array()).flatten().map(describe).collect()
}

#[test]
fn rendering_twice_gives_the_same_bytes_and_no_certificate() {
    for values in ["", EVERY_OPTION] {
        let Some(first) = template(values) else { return };
        let first = first.success().stdout;
        assert_eq!(first, template(values).unwrap().stdout);
        assert!(first.contains("kind: Deployment") && !first.contains("caBundle:") && !first.contains("kind: Secret"));
    }
}

#[test]
fn only_the_simplescale_kinds_fail_closed() {
    let Some(rendered) = render("") else { return };
    let expected = [
        "defaults Fail 5 /mutate",
        "defaults-warn Ignore 3 /mutate",
        "hpa Ignore 3 null",
        "keda Ignore 3 null",
        "knative Ignore 3 null",
        "simplescale Fail 5 /validate",
        "simplescale-cluster Ignore 5 null",
        "vpa Ignore 3 null",
        "warn Ignore 3 null",
        "workloads Ignore 2 null",
        "workloads-warn Ignore 2 null",
    ];
    assert_eq!(webhooks(&rendered), expected);
}

#[test]
fn without_the_view_there_is_no_token_and_no_second_entry() {
    let Some(rendered) = render("cluster: {enabled: false}") else { return };
    assert!(webhooks(&rendered).iter().all(|entry| !entry.ends_with("null") && !entry.contains("-cluster")));
    assert!(!json!(rendered).to_string().contains("-token"));
}

#[test]
fn workload_reviews_can_be_switched_off() {
    for values in ["workloads: {enabled: false}", "cluster: {enabled: false}"] {
        let Some(rendered) = render(values) else { return };
        assert!(webhooks(&rendered).iter().all(|entry| !entry.starts_with("workloads")), "{values}");
    }
}

#[test]
fn keep_scaled_values_reaches_the_pod_and_the_registration_from_either_place() {
    let Some(rendered) = render("keepScaledValues: [keda, hpa]") else { return };
    assert_eq!(webhooks(&rendered)[2..4], ["scaled-values Ignore 2 null", "scaled-values-warn Ignore 2 null"]);
    let of_kind = |kind: &str| rendered.iter().find(|object| object["kind"] == kind).unwrap();
    assert_eq!(of_kind("ConfigMap")["data"]["config.yaml"], "keepScaledValues:\n- hpa\n- keda\n");
    assert!(of_kind("Deployment").to_string().contains("--config="));
    for values in [
        "config: {keepScaledValues: [hpa, keda]}",
        "{keepScaledValues: [keda], config: {keepScaledValues: [hpa]}}",
        "{keepScaledValues: [hpa, keda], config: null}",
    ] {
        assert_eq!(render(values).unwrap(), rendered, "{values}");
    }
}

#[test]
fn the_confinement_is_rendered_only_where_its_kind_is_served() {
    let api = "--api-versions=admissionregistration.k8s.io/v1";
    let (registrations, policies) =
        (format!("{api}/ValidatingWebhookConfiguration"), format!("{api}/ValidatingAdmissionPolicy"));
    let cases: [(&[&str], bool); 5] = [
        (&["--kube-version=1.29.9"], false),
        (&["--kube-version=1.30.0-gke.1"], true),
        (&[&registrations], false),
        (&[&registrations, &policies], true),
        (&["--set=confinement.enabled=false"], false),
    ];
    for (args, is_confined) in cases {
        let Some(ran) = template_of(&chart::path(), args, "") else { return };
        assert_eq!(ran.success().stdout.contains("ValidatingAdmissionPolicy"), is_confined, "{args:?}");
    }
}

#[test]
fn it_works_as_a_subchart_on_openshift() {
    let parent = Scratch::create();
    let dependency = "{name: scalegate, version: '*', condition: scalegate.enabled}";
    parent
        .write("Chart.yaml", format!("{{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{dependency}]}}"));
    std::fs::create_dir(parent.join("charts")).unwrap();
    std::os::unix::fs::symlink(chart::path(), parent.join("charts/scalegate")).unwrap();
    let values = "{global: {team: platform}, scalegate: {enabled: true, openshift: true}}";
    let Some(ran) = template_of(parent.path().to_str().unwrap(), &[], values) else { return };
    let rendered = ran.success().stdout;
    assert!(rendered.contains("runAsNonRoot") && !rendered.contains("runAsUser"), "{rendered}");
}

#[test]
fn managed_clusters_find_nothing_to_rewrite() {
    let Some(rendered) = render(EVERY_OPTION) else { return };
    let extra = json!({"key": "kubernetes.azure.com/managedby", "operator": "DoesNotExist"});
    let registrations: Vec<_> = rendered.iter().filter(|object| object["webhooks"].is_array()).collect();
    assert_eq!(registrations.len(), 2);
    for registration in registrations {
        assert_eq!(registration["metadata"]["annotations"]["admissions.enforcer/disabled"], "true");
        for entry in registration["webhooks"].as_array().unwrap() {
            assert_eq!(entry["namespaceSelector"]["matchExpressions"][2], extra);
        }
    }
}

#[test]
fn viewers_may_read_our_kinds_and_editors_write_them_only_by_choice() {
    let verbs = |values: &str, role: &str| {
        let label = format!("rbac.authorization.k8s.io/aggregate-to-{role}");
        let added = render(values)?.into_iter().find(|object| object["metadata"]["labels"][&label] == "true");
        Some(added.unwrap_or_default()["rules"][0]["verbs"].clone())
    };
    let Some(viewers) = verbs("", "view") else { return };
    assert_eq!(viewers, json!(["get", "list", "watch"]));
    assert_eq!(verbs("", "edit"), Some(Value::Null));
    assert_eq!(verbs("userRoles: {edit: true}", "edit").unwrap()[0], "create");
}

#[test]
fn a_family_that_is_switched_off_is_in_no_registration() {
    let families = [
        ("simplescale", "simpleautoscalers"),
        ("keda", "scaledobjects"),
        ("knative", "revisions"),
        ("hpa", "horizontalpodautoscalers"),
        ("vpa", "verticalpodautoscalers"),
    ];
    for (disabled, _) in families {
        let Some(rendered) = render(&format!("families: {{{disabled}: {{enabled: false}}}}")) else { return };
        let registered: String = rendered.iter().map(|object| object["webhooks"].to_string()).collect();
        for (family, resource) in families {
            assert_eq!(registered.contains(resource), family != disabled, "{resource} without {disabled}");
        }
    }
}

#[test]
fn the_chart_reviews_and_may_watch_what_the_registry_lists() {
    let Some(rendered) = render("") else { return };
    // As "group/plural".
    let resources = |rules: Vec<&Value>| -> BTreeSet<String> {
        let of_rule = |rule: &Value| {
            let group = rule["apiGroups"][0].as_str().unwrap().to_owned();
            rule["resources"]
                .as_array()
                .unwrap()
                .clone()
                .into_iter()
                .map(move |it| format!("{group}/{}", it.as_str().unwrap()))
        };
        rules.into_iter().flat_map(of_rule).collect()
    };
    let registry = |wanted: fn(&Kind) -> bool| -> BTreeSet<String> {
        let kinds = Engine::default().watched_kinds().filter(|kind| wanted(kind)).map(|kind| kind.api);
        kinds.map(|api| format!("{}/{}", api.group, api.plural)).collect()
    };
    let hooks = rendered.iter().filter_map(|object| object["webhooks"].as_array()).flatten();
    let reviewed = resources(hooks.flat_map(|hook| hook["rules"].as_array().unwrap()).collect());
    assert_eq!(reviewed, registry(|kind| kind.intake == Intake::Reviewed && kind.api.role != Role::Settings));

    let role =
        rendered.iter().find(|object| object["kind"] == "ClusterRole" && object["metadata"]["name"] == NAME).unwrap();
    let reads =
        role["rules"].as_array().unwrap().iter().filter(|rule| rule["verbs"] == json!(["get", "list", "watch"]));
    assert_eq!(resources(reads.collect()), registry(|_| true));
}

#[test]
fn bad_values_are_refused_by_name() {
    let cases = [
        ("replica: 3", "replica"),
        ("replicas: 0", "replicas"),
        ("defaultMode: audit", "defaultMode"),
        ("families: {kedas: {enabled: false}}", "kedas"),
        ("families: {keda: {failurePolicy: ignore}}", "failurePolicy"),
        ("families: {hpa: {timeoutSeconds: 31}}", "timeoutSeconds"),
        ("cluster: {quotaShare: 0}", "quotaShare"),
        ("cluster: {quotaShare: '80%'}", "quotaShare"),
        ("config: {rules: {unknown-field: fatal}}", "unknown-field"),
        ("config: {exempts: {}}", "exempts"),
        ("certificates: {source: secret, secret: {name: mine}}", "caBundle"),
        ("ports: {webhook: 443}", "webhook"),
        ("workloads: {failurePolicy: Fail}", "failurePolicy"),
        ("keepScaledValues: [vpa]", "keepScaledValues"),
        ("{keepScaledValues: [hpa], cluster: {enabled: false}}", "needs cluster.enabled"),
        ("{config: {keepScaledValues: [hpa]}, cluster: {enabled: false}}", "needs cluster.enabled"),
        ("config: {guardrails: [{name: a, limit: {}}]}", "limit"),
        ("config: {guardrails: [{namespaces: [a]}]}", "name"),
        ("config: {guardrails: [{name: a, level: fatal}]}", "level"),
        ("config: {guardrails: [{name: a, selector: {tier: web}}]}", "tier"),
        ("config: {guardrails: [{name: a, defaults: {replica: {}}}]}", "replica"),
        ("config: {guardrails: [{name: a, limits: {cpu: {max: 4}}}]}", "max"),
        ("config: {guardrails: [{name: a, limits: {downscaleWindow: 10m}}]}", "downscaleWindow"),
        ("hostNetwork: true", "ports.webhook"),
    ];
    for (values, culprit) in cases {
        let Some(ran) = template(values) else { return };
        assert_printed(&ran.failure(), &[culprit]);
    }
}

#[test]
fn an_api_server_accepts_every_option() {
    let Some(Installation { cluster, .. }) = shared("options") else { return };
    let operators = [
        ("cert-manager.io", "Certificate"),
        ("cert-manager.io", "Issuer"),
        ("monitoring.coreos.com", "ServiceMonitor"),
        ("monitoring.coreos.com", "PrometheusRule"),
    ];
    cluster.install_crds(&operators.map(|(group, kind)| stand_ins::definition(group, "v1", kind)));
    let accepted = |values: &str| {
        let args =
            ["template", "other", &chart::path(), "--namespace=options", "--set=crds.install=false", "--values=-"];
        let manifest = run(tools::command("helm").args(args), values).success().stdout;
        cluster
            .kubectl_with_input(&["create", "--dry-run=server", "--output=name", "--filename=-"], &manifest)
            .success()
    };
    let optional = ["certificate", "issuer", "servicemonitor", "prometheusrule", "networkpolicy", "configmap/"];
    assert_printed(&accepted(EVERY_OPTION), &optional);

    let own_issuer = accepted("certificates: {source: certManager, certManager: {issuerRef: {name: corporate}}}");
    assert!(own_issuer.stdout.contains("certificate") && !own_issuer.stdout.contains("issuer"));
    let no_access = accepted("{cluster: {enabled: false}, certificates: {source: certManager}}");
    assert!(!no_access.stdout.contains("rolebinding"), "{no_access:?}");
    assert_printed(&accepted("{hostNetwork: true, ports: {webhook: 10260}, runAsUser: null}"), &["deployment"]);
}

#[test]
fn the_service_account_can_touch_only_its_own_objects() {
    let Some(Installation { cluster, .. }) = shared("rbac") else { return };
    let may = |request: &str| {
        let mut args = vec!["auth", "can-i", "--as=system:serviceaccount:scalegate:scalegate"];
        args.extend(request.split(' '));
        cluster.kubectl(&args).stdout.trim() == "yes"
    };
    assert!(may("update secrets/scalegate-tls --namespace=scalegate"));
    for request in [
        "get secrets/other --namespace=scalegate",
        "list secrets --namespace=scalegate",
        "create secrets --namespace=rbac",
        "list configmaps --namespace=knative-serving",
        "update validatingwebhookconfigurations/other",
        "create mutatingwebhookconfigurations",
        "patch deployments --namespace=rbac",
    ] {
        assert!(!may(request), "it may {request}");
    }
}

#[test]
fn an_own_secret_a_config_file_and_a_gradual_rollout_work_together() {
    let Some(cluster) = Cluster::start() else { return };
    let mounts = Scratch::create();
    write_certificates(&mounts.join("tls"), &[SERVICE_HOST]);
    let values = json!({
        "defaultMode": "warn",
        "certificates": {"source": "secret", "secret": {"name": "mine"}},
        "cluster": {"enabled": false},
        "config": {"defaults": {"cpu": {"maxAllowed": "4"}}},
    });
    let values = format!("--values={}", mounts.write("values.yaml", values.to_string()).display());
    let bundle = format!("--set-file=certificates.secret.caBundle={}", mounts.join("tls/ca.crt").display());
    chart::install(&cluster, &[&values, &bundle]).success();

    let options = Webhook::options().args(chart::server_args(&cluster));
    let _webhook = options.certificates(mounts.join("tls")).listen(cluster.service_address(NAME, NAME)).start();

    eventually("the configured default is filled in", || {
        let reply = cluster.dry_run(&objects::simple_autoscaler("default", "web", "web"));
        reply.body["spec"]["policy"][0]["update"]["maxAllowed"] == "4"
    });
    let hpa = broken_hpa("default", "web");
    eventually("an unlabelled namespace only warns", || cluster.dry_run(&hpa).warned_of("target-not-scalable"));
    set_mode(&cluster, "default", Some("enforce"));
    assert_printed(&cluster.apply(&hpa).failure(), &["[target-not-scalable]"]);
}
