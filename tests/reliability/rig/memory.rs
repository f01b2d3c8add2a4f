//! A server's memory in MiB, as Linux accounts for it.

use std::fs;

use crate::support::webhook::Webhook;

const MIB: f64 = 1024.0 * 1024.0;
/// What one flood may add.
pub const FLOOD_MIB: f64 = 96.0;

pub fn resident(webhook: &Webhook) -> f64 {
    status_line(webhook, "VmRSS:")
}

fn peak_resident(webhook: &Webhook) -> f64 {
    status_line(webhook, "VmHWM:")
}

/// `idle` is what was resident before the flood.
#[track_caller]
pub fn assert_growth_within(limit: f64, webhook: &Webhook, idle: f64) {
    let growth = peak_resident(webhook) - idle;
    println!("peak resident: {growth:.0} MiB above the idle {idle:.0} MiB");
    assert!(growth < limit, "grew by {growth:.0} MiB");
}

fn status_line(webhook: &Webhook, key: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", webhook.process.pid())).unwrap();
    let kibibytes = status.split_whitespace().skip_while(|word| *word != key).nth(1).unwrap();
    kibibytes.parse::<f64>().unwrap() * 1024.0 / MIB
}

/// What waits in the kernel for the server to read it. A container's limit counts this beside resident memory.
pub fn unread_in_sockets(webhook: &Webhook) -> f64 {
    let port = format!(":{:04X}", webhook.address.port());
    let unread = |line: &str| {
        let columns: Vec<_> = line.split_whitespace().collect();
        let (_, receive_queue) = columns[4].split_once(':').filter(|_| columns[1].ends_with(&port))?;
        u64::from_str_radix(receive_queue, 16).ok()
    };
    fs::read_to_string("/proc/net/tcp").unwrap().lines().filter_map(unread).sum::<u64>() as f64 / MIB
}
