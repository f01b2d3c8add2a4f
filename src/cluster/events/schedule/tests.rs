use super::{super::faults::tests::fault, *};

const RENEWAL: Duration = Duration::from_secs(1200);

fn schedule_of(faults: &[Fault]) -> (Schedule, Instant) {
    let start = Instant::now();
    let mut schedule = Schedule::new(RENEWAL, start);
    schedule.replace(faults, start);
    (schedule, start)
}

/// The faults that are tried before `end`, if each try takes no time.
fn tried(schedule: &mut Schedule, end: Instant, fails: impl Fn(&Fault) -> bool) -> Vec<Fault> {
    let mut tried = Vec::new();
    while let Some((at, fault)) = schedule.next().filter(|(at, _)| *at < end) {
        let fault = fault.clone();
        if fails(&fault) {
            schedule.has_failed(&fault, at)
        } else {
            schedule.has_reported(&fault, at)
        }
        tried.push(fault);
    }
    tried
}

fn one_in_each_of(namespaces: usize) -> Vec<Fault> {
    (0..namespaces).map(|number| fault(&format!("team-{number}"), "web")).collect()
}

#[test]
fn five_faults_are_reported_a_second_and_each_once_a_period() {
    let (mut schedule, start) = schedule_of(&one_in_each_of(100));
    assert_eq!(tried(&mut schedule, start + Duration::from_secs(10), |_| false).len(), 50);
    assert_eq!(tried(&mut schedule, start + RENEWAL, |_| false).len(), 50);
    assert_eq!(tried(&mut schedule, start + 2 * RENEWAL, |_| false).len(), 100);
}

#[test]
fn a_recount_brings_forward_only_what_has_changed_and_drops_what_is_mended() {
    let web = fault("shop", "web");
    let (mut schedule, start) = schedule_of(std::slice::from_ref(&web));
    schedule.has_reported(&web, start);
    let mut wait_after = |faults: &[Fault]| {
        schedule.replace(faults, start);
        schedule.next().map(|(at, _)| at - start)
    };
    assert_eq!(wait_after(std::slice::from_ref(&web)), Some(RENEWAL));
    assert_eq!(wait_after(&[Fault { digest: 1, ..web }]), Some(CHANGE_SPACING));
    assert_eq!(wait_after(&[]), None);
}

#[test]
fn without_rights_the_tries_slow_to_one_a_minute() {
    let (mut schedule, start) = schedule_of(&one_in_each_of(100));
    assert!(tried(&mut schedule, start + RENEWAL, |_| true).len() < 30);
    assert_eq!(tried(&mut schedule, start + 2 * RENEWAL, |_| true).len(), 20);
}

#[test]
fn a_namespace_that_takes_no_events_does_not_hold_up_another() {
    let mut faults: Vec<_> = (0..100).map(|number| fault("full", &format!("web-{number}"))).collect();
    faults.push(fault("shop", "web"));
    let (mut schedule, start) = schedule_of(&faults);
    let tried = tried(&mut schedule, start + Duration::from_secs(1), |fault| fault.entry.namespace == "full");
    assert_eq!(tried.iter().map(|fault| fault.entry.namespace.as_str()).collect::<Vec<_>>(), ["full", "shop"]);
}
