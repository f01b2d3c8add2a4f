//! What the scenarios are built from.

pub mod authority;
pub mod caller;
pub mod installation;
pub mod load;
pub mod memory;
pub mod relay;
pub mod stall;

use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Quick,
    Long,
}

impl Size {
    pub fn pick<T>(self, quick: T, long: T) -> T {
        if self == Self::Quick { quick } else { long }
    }

    /// The long forms run alone on a release build, and meet `limit`. The quick forms share the machine with other
    /// tests on a debug build, so they fail only where something waits out a timeout or hangs.
    #[track_caller]
    pub fn assert_within(self, limit: Duration, taken: Duration) {
        let limit = limit + self.pick(Duration::from_secs(8), Duration::ZERO);
        assert!(taken < limit, "took {taken:.2?}, and the limit is {limit:?}");
    }
}

/// Makes a quick test and an ignored long test of each function that takes a [`Size`].
macro_rules! in_both_sizes {
    ($($scenario:ident),+) => {$(
        mod $scenario {
            #[test]
            fn quick() {
                super::$scenario(crate::rig::Size::Quick);
            }

            #[test]
            #[ignore = "long form: make reliability"]
            fn long() {
                super::$scenario(crate::rig::Size::Long);
            }
        }
    )+};
}

pub fn timed(action: impl FnOnce()) -> Duration {
    let start = Instant::now();
    action();
    start.elapsed()
}
