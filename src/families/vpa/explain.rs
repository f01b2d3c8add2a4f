//! What a VPA will do, and what it recommends now. Every figure comes from the model of its controllers.

use super::{
    container_policy::ContainerPolicy,
    controller::{Allotment, Boost, LEAST_CHANGE, SETTLED_POD_SECONDS},
    read::Vpa,
    update_policy::VpaMode,
};
use crate::{
    families::{
        explanation::{
            Cell, Explanation, MAX_LISTED, Question, Table, amount, or_unknown, percent, row, so_many, span,
        },
        status::{self, NO_REPORT, Status},
    },
    model::footprint::{Footprint, Size},
    values::{
        Quantity,
        text::{listed, plain, quoted},
    },
};

/// The table's recommendations, as percentages of what a container requests today.
const WHAT_IF_PERCENTS: [i64; 4] = [50, 100, 200, 400];

pub fn explain(vpa: &Vpa, question: &Question) -> Explanation {
    let (target, footprint) = (vpa.target.label(), (question.footprint)());
    let surge_obstacle = Some("it sizes pods, and never changes their number");
    let mut explanation = Explanation { surge_obstacle, ..Explanation::default() };
    let boosts: Vec<String> =
        vpa.named.iter().chain([&vpa.others]).filter_map(|policy| describe_boost(vpa, policy, &footprint)).collect();
    let is_stalled = footprint.replicas.and_then(|replicas| vpa.updates_at_once(replicas)) == Some(0);
    explanation.say(match vpa.mode {
        Some(VpaMode::Off) if boosts.is_empty() => format!("Only recommends requests for {target}."),
        Some(VpaMode::Off) => format!("Recommends requests for {target}, and applies none of them."),
        Some(VpaMode::Initial) => format!("Sets the requests of {target} on new pods only."),
        Some(_) if is_stalled => format!("Sets the requests of {target} on new pods only, for now."),
        Some(VpaMode::Recreate) => format!("Sets the requests of {target}, and evicts pods to apply them."),
        Some(VpaMode::InPlaceOrRecreate) => {
            format!("Resizes the pods of {target} in place, and evicts them where that fails.")
        }
        Some(VpaMode::InPlace) => format!("Resizes the pods of {target} in place."),
        None => format!("Sizes {target} in a mode that is not known."),
    });
    if matches!(vpa.mode, Some(VpaMode::Recreate | VpaMode::InPlaceOrRecreate | VpaMode::InPlace)) {
        describe_updates(vpa, footprint.replicas, &mut explanation);
    }
    explanation.say_each(&boosts, "boost", String::clone);
    explanation.say_each(&vpa.named, "named container", |policy| {
        format!("Container {}: {}.", quoted(policy.name.literal()), policy.describe())
    });
    let other = if vpa.named.is_empty() { "" } else { "other " };
    explanation.say(format!("Every {other}container: {}.", vpa.others.describe()));
    if vpa.mode.is_some_and(|mode| mode != VpaMode::Off) {
        explanation.what_if = what_if(vpa, &footprint.sizes);
    }
    explanation
}

fn describe_updates(vpa: &Vpa, replicas: Option<i64>, explanation: &mut Explanation) {
    let verb = if vpa.mode == Some(VpaMode::Recreate) { "Evicts" } else { "Resizes" };
    let fewest = or_unknown(vpa.min_replicas.value.map(|count| so_many(count, "replica")));
    explanation.say(match replicas.zip(replicas.and_then(|replicas| vpa.updates_at_once(replicas))) {
        Some((replicas, 0)) => {
            return explanation
                .say(format!("{verb} nothing below {fewest}, and {} has {replicas}.", vpa.target.label()));
        }
        Some((replicas, at_once)) => {
            format!("{verb} up to {at_once} of the {replicas} pods at a time, and nothing below {fewest}.")
        }
        None => format!("{verb} up to half of the pods at a time, and nothing below {fewest}."),
    });
    explanation.say(format!(
        "Leaves a pod alone while its request is in the recommended range, unless it ran out of memory soon after \
        its start, or is {} old and {} off.",
        span(SETTLED_POD_SECONDS),
        percent(LEAST_CHANGE)
    ));
    let requirements: Vec<_> = vpa.root.get("spec").get("updatePolicy").get("evictionRequirements").items().collect();
    explanation.say_each(&requirements, "eviction requirement", |requirement| {
        let resources: Vec<_> = requirement.get("resources").items().take(2).map(|it| plain(it.literal())).collect();
        let side = match requirement.get("changeRequirement").text() {
            Some("TargetHigherThanRequests") => "above",
            Some("TargetLowerThanRequests") => "below",
            _ => "?",
        };
        format!("{verb} a pod only if the recommendation for {} is {side} its request.", listed(&resources, "or"))
    });
}

fn describe_boost<'a>(vpa: &Vpa<'a>, policy: &ContainerPolicy<'a>, footprint: &Footprint) -> Option<String> {
    let field = vpa.boost_field(policy)?;
    let boost = Boost::read(field);
    let how = match boost {
        Some(Boost::Times(factor)) => format!("to {factor} times the usual request"),
        Some(Boost::Plus(more)) => format!("by {more}"),
        None => "by an amount that is not known".into(),
    };
    let is_named = !std::ptr::eq(policy, &vpa.others);
    let whose =
        if is_named { format!("container {} in new pods", quoted(policy.name.literal())) } else { "new pods".into() };
    let is_its_cpu = |size: &&Size| size.resource == "cpu" && std::ptr::eq(vpa.policy_of(&size.container), policy);
    let example = footprint.sizes.iter().take(MAX_LISTED).find(is_its_cpu).zip(boost);
    let example = example.map(|(size, boost)| format!(" ({} becomes {})", size.request, boost.request(policy, size)));
    let until = match field.get("durationSeconds").literal().parse() {
        Ok(seconds @ 1..) => format!("{} after they are ready", span(seconds)),
        _ => "they are ready".into(),
    };
    Some(format!("Raises the cpu of {whose} {how}{}, until {until}.", example.unwrap_or_default()))
}

fn what_if(vpa: &Vpa, sizes: &[Size]) -> Option<Table> {
    let columns = WHAT_IF_PERCENTS.map(|percent| Cell::number(percent as f64, format!("{percent}%")));
    let mut table = vec![row("recommended, of today's request", columns)];
    for size in sizes.iter().take(MAX_LISTED) {
        let policy = vpa.policy_of(&size.container);
        // A recommendation has nothing finer than a millicore.
        let recommended = |percent| size.request.in_proportion(Quantity::whole(percent), Quantity::whole(100));
        let allot = |percent| policy.allot(size, recommended(percent)?);
        let Some(allotments) = WHAT_IF_PERCENTS.into_iter().map(allot).collect::<Option<Vec<_>>>() else { continue };
        let mut add = |side: &str, part: fn(&Allotment) -> Option<Quantity>| {
            let label = format!("{} {side} of {}", size.resource, plain(&size.container));
            table.push(row(label.trim_end_matches(" of "), allotments.iter().map(part).map(Cell::quantity)));
        };
        add("request", |allotment| Some(allotment.request));
        if size.limit.is_some() {
            add("limit", |allotment| allotment.limit);
        }
    }
    (table.len() > 1).then_some(table)
}

pub fn describe_status(vpa: &Vpa, status: &Status) -> Vec<String> {
    let recommendations = status::items(&status.fields["recommendation"]["containerRecommendations"]);
    if recommendations.is_empty() && status.conditions().next().is_none() {
        return vec![NO_REPORT.into()];
    }
    let faults = [
        ("Cannot work", status.holding("ConfigUnsupported")),
        ("Finds no pod", status.holding("NoPodsMatched")),
        ("Has no recommendation", status.failing("RecommendationProvided")),
    ];
    let fault = faults.into_iter().find_map(|(what, condition)| {
        condition.map(|condition| format!("{what}{}{}.", status.since(condition.changed()), condition.cause()))
    });
    let recommendations = recommendations.iter().take(MAX_LISTED).map(|container| {
        let part = |resource: &str| {
            let [target, uncapped] =
                ["target", "uncappedTarget"].map(|key| status::quantity(&container[key][resource]));
            let shown = |quantity: Quantity| amount(resource, quantity.approximate());
            let capped = uncapped.filter(|uncapped| Some(*uncapped) != target);
            let note = capped.map(|uncapped| format!(" ({} without its bounds)", shown(uncapped)));
            Some(format!("{resource} {}{}", shown(target?), note.unwrap_or_default()))
        };
        let parts: Vec<String> = ["cpu", "memory"].into_iter().filter_map(part).collect();
        let (name, what) = (quoted(container["containerName"].as_str().unwrap_or("?")), listed(&parts, "and"));
        let unused = if vpa.mode == Some(VpaMode::Off) { ", which its mode Off does not apply" } else { "" };
        format!("Recommends {} for container {name}{unused}.", if parts.is_empty() { "nothing" } else { &what })
    });
    fault.into_iter().chain(recommendations).collect()
}
