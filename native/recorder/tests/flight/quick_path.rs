//! Events that go straight into the ring. A clock that is moved by hand rules that out, so these tests have no times.

use calltape_format::MethodId;
use calltape_format::ring::PlainValues;
use calltape_format::value::Recipe;
use calltape_recorder::Settings;

use crate::rig::{Rig, outline};

/// Enough to go round a large ring more than once.
const CALLS: usize = 200_000;

/// Makes that many calls, and returns how many entries and how many returns went the quick way.
fn count_quick_events(settings: Settings) -> [usize; 2] {
    let mut rig = Rig::new(Settings { timestamps: false, ..settings });
    let (mut recording, mut quick) = (rig.begin(), [0; 2]);
    for _ in 0..CALLS {
        let number = PlainValues::new([(&Recipe::LONG, recording.calls() as i64 + 1)], true, 1).unwrap();
        match rig.emitter(&mut recording).try_enter(MethodId(2), number) {
            Some(()) => quick[0] += 1,
            None => rig.enter(&mut recording, 2),
        }
        match rig.emitter(&mut recording).try_return(PlainValues::new([(&Recipe::MISSING, 0)], true, 0).unwrap()) {
            Some(()) => quick[1] += 1,
            None => rig.exit(&mut recording),
        }
    }
    assert!(outline(&rig.close(), 1) == format!("Begin 1({}", "2()".repeat(CALLS)));
    quick
}

#[test]
fn nearly_all_plain_events_go_the_quick_way() {
    let quick = count_quick_events(Settings::default());
    assert!(quick.iter().all(|&events| events > CALLS / 100 * 99), "{quick:?}");
}

#[test]
fn none_does_under_a_limit() {
    assert_eq!(count_quick_events(Settings { max_depth: 10, ..Settings::default() }), [0, 0]);
}
