//! Two autoscalers on one target.

use std::cell::LazyCell;

use indoc::indoc;

use super::{
    hpa_names,
    overlap::Writes,
    rivals::Rivals,
    subject::{Scaled, Subject},
};
use crate::{
    model::{
        claims::{Claims, Containers, Slot, UpdateMode, Utilization, Write},
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
        view::Entry,
        workload::{ContainerRef, Side},
    },
    values::text,
};

pub static COMPETING_AUTOSCALERS: Rule = Rule {
    id: "competing-autoscalers",
    severity: Severity::Error,
    reach: Reach::Relation,
    what: "Two autoscalers set the same field of one workload, such as an HPA and a ScaledObject on one Deployment.",
    why: "Two HPAs both stop with `AmbiguousSelector`. Of two VPAs only the older acts, and other pairs undo each \
        other. It is only a warning if one of the two is paused, or if a VPA resizes the pods while a \
        SimpleAutoScaler changes their template. It is also a warning if two policies of one SimpleAutoScaler reach \
        the same container, one by index and one by name.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {name: web}
        ---
        kind: ScaledObject
        spec:
          scaleTargetRef: {name: web}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          scaleTargetRef: {name: web}
    "},
};

pub static VERTICAL_HORIZONTAL_CONFLICT: Rule = Rule {
    id: "vertical-horizontal-conflict",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "One autoscaler scales on cpu or memory utilization, and another changes that resource's request.",
    why: "Utilization is usage divided by the request. When a VPA raises the cpu request, utilization falls, the HPA \
        removes pods, and the VPA raises the request again. Defaults count: an HPA without metrics scales on cpu \
        utilization, and a VPA without a mode changes requests.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler # on cpu utilization
        ---
        kind: VerticalPodAutoscaler
    "},
    good: indoc! {r#"
        kind: HorizontalPodAutoscaler # on cpu utilization
        ---
        kind: VerticalPodAutoscaler
        spec:
          resourcePolicy:
            containerPolicies:
            - {containerName: "*", controlledResources: [memory]}
    "#},
};

/// A write of the subject's, and one of a rival's that touches it.
struct Competition<'a> {
    ours: &'a Write,
    theirs: &'a Write,
    effect: &'static str,
    doubt: Option<Doubt>,
}

/// A request that one of the two moves and the other divides by.
enum Feedback<'a> {
    WeRead(&'a Utilization),
    WeWrite(&'a Write, &'a Utilization),
}

pub fn check<'a>(subject: &Subject<'a>, target: &Scaled<'a>, findings: &mut Findings) {
    let claims = subject.claims;
    if claims.writes.is_empty() && claims.reads.is_empty() {
        return;
    }
    let own_writes = LazyCell::new(|| {
        subject.neighbourhood.spend(claims.size());
        Writes::new(&claims.writes, target.pod)
    });
    // Conflicts that cannot refuse have lists of their own, so that they cannot crowd out one that can.
    let (mut grave, mut mild, mut feedbacks) = (Rivals::default(), Rivals::default(), Rivals::default());
    for (peer, theirs) in subject.peers(target) {
        if grave.has_overflowed() || !subject.neighbourhood.spend(theirs.size() + claims.reads.len()) {
            break;
        }
        if !hpa_names::is_tolerated(claims, theirs)
            && let Some(competition) = competition(&own_writes, claims, theirs)
        {
            let is_ignored = [subject.entry, peer].iter().any(|side| side.metadata.ignores(&COMPETING_AUTOSCALERS));
            let is_mild = is_ignored || competition.doubt.is_some() || competition.is_paused();
            if is_mild { &mut mild } else { &mut grave }.add(peer, competition);
        }
        let their_writes = LazyCell::new(|| Writes::new(&theirs.writes, target.pod));
        if let Some((_, read)) = moved_request(&claims.reads, &their_writes) {
            feedbacks.add(peer, Feedback::WeRead(read));
        } else if let Some((write, read)) = moved_request(&theirs.reads, &own_writes) {
            feedbacks.add(peer, Feedback::WeWrite(write, read));
        }
    }
    for (rival, competition) in grave.joined(mild).distinct(subject) {
        findings.add(competition.finding(rival, target).against(rival));
    }
    for (rival, feedback) in feedbacks.distinct(subject) {
        findings.add(feedback.finding(rival).against(rival));
    }
}

fn competition<'a>(own_writes: &Writes<'a>, own: &Claims, rival: &'a Claims) -> Option<Competition<'a>> {
    let mut pairs = rival.writes.iter().filter_map(|theirs| Some((own_writes.touching(&theirs.slot)?, theirs)));
    // Two autoscalers that change pods meet over the pod size, or not at all.
    let (ours, theirs) = pairs.find(|(ours, theirs)| [ours.mode, theirs.mode] != [UpdateMode::OverridesInPods; 2])?;
    let either = |mode| ours.mode == mode || theirs.mode == mode;
    let (effect, doubt) = if either(UpdateMode::Paused) {
        ("and the two will fight", None)
    } else if either(UpdateMode::OverridesInPods) {
        ("and the values set in the pods override the template's", Some(Doubt::Tolerated))
    } else if ours.slot == Slot::PodSize {
        ("and only the older one will act", either(UpdateMode::BehindGate).then_some(Doubt::Version("the autoscaler")))
    } else {
        ("so the two undo or block each other", hpa_names::awaiting_setting(own, rival).map(Doubt::Unseen))
    };
    Some(Competition { ours, theirs, effect, doubt })
}

impl Competition<'_> {
    fn is_paused(&self) -> bool {
        [self.ours.mode, self.theirs.mode].contains(&UpdateMode::Paused)
    }

    fn finding(&self, rival: &Entry, target: &Scaled) -> Finding {
        let slot = if self.ours.mode == UpdateMode::OverridesInPods { &self.theirs.slot } else { &self.ours.slot };
        let message = format!("{rival} also sets {slot} of {}, {}", target.reference, self.effect);
        let help = "keep one of the two, or give each its own target";
        let finding = Finding::new(&COMPETING_AUTOSCALERS, &self.ours.field, message, help).with_doubt(self.doubt);
        Finding { waits_for_resume: self.is_paused(), ..finding }
    }
}

/// `writes` is costly to build, and most autoscalers have nothing to read.
fn moved_request<'a>(
    reads: &'a [Utilization],
    writes: &LazyCell<Writes<'a>, impl FnOnce() -> Writes<'a>>,
) -> Option<(&'a Write, &'a Utilization)> {
    let mut whole_pod_resources = foldhash::HashSet::default();
    reads.iter().find_map(|read| {
        let containers = match &read.container {
            Some(name) => Containers::One(ContainerRef::Named(name.clone())),
            None if whole_pod_resources.insert(&read.resource) => Containers::AllExcept([].into()),
            None => return None,
        };
        Some((
            writes.touching(&Slot::Resource { containers, side: Side::Request, resource: read.resource.clone() })?,
            read,
        ))
    })
}

impl Feedback<'_> {
    fn finding(&self, rival: &Entry) -> Finding {
        let (field, cause) = match self {
            Self::WeRead(read) => (
                &read.field,
                format!("this scales on {} utilization, and {rival} changes that request", text::plain(&read.resource)),
            ),
            Self::WeWrite(write, read) => (
                &write.field,
                format!(
                    "this changes the {} request, and {rival} scales on its utilization",
                    text::plain(&read.resource)
                ),
            ),
        };
        let message = format!("{cause}, so each reacts to the other");
        Finding::new(&VERTICAL_HORIZONTAL_CONFLICT, field, message, "use AverageValue, or give each its own resource")
    }
}

/// One autoscaler against itself: only the pod tells that an index and a name mean one container.
pub fn check_aliases(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    let multiplied = || subject.claims.writes.iter().filter(|write| write.mode == UpdateMode::Multiplies);
    let has_name = subject.claims.containers.iter().any(|(container, _)| matches!(container, ContainerRef::Named(_)));
    if !has_name || target.pod.is_none() || multiplied().nth(1).is_none() {
        return;
    }
    let writes = Writes::new(&subject.claims.writes, target.pod);
    for write in multiplied() {
        if let Some(first) = writes.touching(&write.slot).filter(|first| first.slot != write.slot) {
            let message = format!(
                "{} already sets {} of {}, so the two undo each other",
                first.field, write.slot, target.reference
            );
            let finding = Finding::new(&COMPETING_AUTOSCALERS, &write.field, message, "keep one policy for each field");
            findings.add(finding.with_doubt(Doubt::Unseen("whether the containers are about to be reordered")));
        }
    }
}
