//! The decision as a table: each kind of finding, under each config level, in each circumstance.

use std::sync::Arc;

use super::*;
use crate::{
    engine::catalog,
    model::{finding::Doubt, known_kinds::DEPLOYMENT},
    values::FieldPath,
};

const LEVELS: [Option<Level>; 4] = [None, Some(Level::Error), Some(Level::Warning), Some(Level::Off)];

fn finding(rule: &str) -> Finding {
    Finding::new(catalog::find(rule).unwrap(), &FieldPath::new([], 0), "", "")
}

/// One letter for each of [`LEVELS`]: `E`rror, e`x`cused, `w`arning, or `-` for silent.
fn verdicts(finding: &Finding, circumstances: &Circumstances) -> String {
    let letter = |level| match decide(finding, level, circumstances) {
        Verdict::Error => 'E',
        Verdict::Excused(_) => 'x',
        Verdict::Warning => 'w',
        Verdict::Silent => '-',
    };
    LEVELS.into_iter().map(letter).collect()
}

#[test]
#[rustfmt::skip]
fn each_finding_level_and_circumstance_has_its_verdict() {
    use Occasion::{AtRest, Create, Update};
    let error = finding("min-above-max");
    let findings = [
        error.clone(),
        error.clone().with_doubt(Doubt::Unseen("a ConfigMap")),
        Finding { waits_for_resume: true, ..error },
        finding("unknown-field"),
        finding("competing-autoscalers"),
    ];
    let on = |occasion| Circumstances { occasion, ..Circumstances::default() };
    let controller = Some(Arc::new(DEPLOYMENT.named("operator")));
    let (shared_release, validation) = (Some(DeployTool::Helm), Validation::OursAlone);
    let table = [
        // error, doubted, paused, warning, conflict
        ("EEw- wEw- xxw- wEw- EEw-", on(AtRest)),
        ("EEw- wEw- xxw- wEw- EEw-", on(Create)),
        ("EEw- wEw- xxw- wEw- EEw-", on(Update)),
        ("---- ---- ---- ---- ----", Circumstances { is_being_deleted: true, ..on(Update) }),
        ("---- ---- ---- ---- ----", Circumstances { is_exempt: true, ..on(Create) }),
        ("---- ---- ---- ---- ----", Circumstances { rival: RivalState::Gone, ..on(Create) }),
        ("EE-- -E-- ---- -E-- ----", Circumstances { is_ignored: true, ..on(Create) }),
        ("xxw- wxw- xxw- wxw- xxw-", Circumstances { controller: controller.clone(), ..on(AtRest) }),
        ("EEw- wEw- xxw- wEw- xxw-", Circumstances { controller, validation, ..on(Create) }),
        ("xxw- wxw- xxw- wxw- xxw-", Circumstances { has_restore_label: true, ..on(Create) }),
        ("EEw- wEw- xxw- wEw- xxw-", Circumstances { has_restore_label: true, validation, ..on(Create) }),
        ("EEw- wEw- xxw- wEw- EEw-", Circumstances { has_restore_label: true, ..on(Update) }),
        ("EEw- wEw- xxw- wEw- EEw-", Circumstances { has_restore_label: true, ..on(AtRest) }),
        ("xxw- wxw- xxw- wxw- xxw-", Circumstances { shared_release, ..on(Create) }),
        ("xxw- wxw- xxw- wxw- xxw-", Circumstances { shared_release, ..on(Update) }),
        ("EEw- wEw- xxw- wEw- EEw-", Circumstances { shared_release, ..on(AtRest) }),
        ("xxw- wxw- xxw- wxw- xxw-", Circumstances { rival: RivalState::BEING_DELETED, ..on(AtRest) }),
        ("xxw- wxw- xxw- wxw- xxw-", Circumstances { is_old_fault: true, validation, ..on(Update) }),
        ("xxw- wxw- xxw- wxw- xxw-", Circumstances { is_warn_only: true, ..on(Create) }),
        ("xx-- -x-- ---- -x-- ----", Circumstances { is_warn_only: true, is_ignored: true, ..on(Create) }),
    ];
    for (expected, circumstances) in table {
        let actual = findings.each_ref().map(|finding| verdicts(finding, &circumstances)).join(" ");
        assert_eq!(actual, expected, "{circumstances:?}");
    }
}

#[test]
fn every_doubt_counts_alike() {
    for doubt in [Doubt::Unseen("x"), Doubt::Version("x"), Doubt::OptionalWebhook("x"), Doubt::Tolerated] {
        assert_eq!(verdicts(&finding("min-above-max").with_doubt(doubt), &Circumstances::default()), "wEw-");
    }
}
