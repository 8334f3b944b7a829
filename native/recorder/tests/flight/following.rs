//! Reading a tape while it is written, and activity.

use std::collections::BTreeSet;

use calltape_format::activity::{Activity, Field, FieldValue};
use calltape_format::chunk::Run;
use calltape_format::definition::Process;
use calltape_format::{Change, Follower};
use calltape_recorder::{Recorder, Settings, TapeFile};

use crate::rig::{Rig, disturb_work, outline, runs};

/// Polls until nothing changes. It returns the recordings that ended, and how many trims it saw.
fn catch_up(follower: &mut Follower) -> (Vec<u64>, usize) {
    let (mut ended, mut trims) = (Vec::new(), 0);
    loop {
        let change = follower.poll().unwrap();
        trims += usize::from(matches!(change, Change::Trimmed(_)));
        let (Change::Grew(gain) | Change::Trimmed(gain)) = change else { return (ended, trims) };
        let runs = gain.events.iter().flat_map(|chunk| follower.tape().events(*chunk).unwrap().directory.runs);
        ended.extend(runs.filter(|run| run.ends_recording()).map(|run| run.recording.0));
    }
}

#[test]
fn a_follower_sees_each_recording_once_across_trims_and_notices_another_tape() {
    let mut rig = Rig::new(Settings { max_bytes: 1 << 20, judges: true, ..Settings::default() });
    let (mut follower, mut trims) = (Follower::open(&rig.path()).unwrap(), 0);
    for _ in 0..40 {
        let recorded = [rig.record(1), rig.record(50)];
        rig.dump();
        let (ended, more_trims) = catch_up(&mut follower);
        assert!(ended == recorded && !follower.is_over(), "{ended:?}");
        trims += more_trims;
    }
    // Closing rids the tape of this one.
    let discarded = rig.begin();
    rig.dump();
    catch_up(&mut follower);
    rig.discard(discarded);
    rig.close();
    assert!(trims > 2 && catch_up(&mut follower).0.is_empty() && follower.is_over());

    Recorder::start(TapeFile::claim(&rig.path()).unwrap(), Settings::default(), Process::default()).unwrap().close();
    assert!(matches!(follower.poll().unwrap(), Change::Replaced(_)));
}

#[test]
fn a_follower_takes_in_the_rings_of_a_writer_that_has_died() {
    let mut rig =
        Rig::new(Settings { sabotage: Some(calltape_recorder::Sabotage::WriterPanicsAfter(1)), ..Settings::default() });
    let mut follower = Follower::open(&rig.path()).unwrap();
    let mut recording = calltape_recorder::Recording::default();
    // One event, since the writer may die at any moment after the first.
    rig.emitter(&mut recording).begin(calltape_format::StackId(0), |_| {});
    rig.recorder.close();
    catch_up(&mut follower);
    assert!(follower.is_over() && follower.tape().problems()[0].contains("sabotaged writer"));
    assert_eq!(outline(follower.tape(), 1), "Begin ");
}

/// Any moment that a reader can see is one at which `kill -9` could strike.
#[test]
fn a_reader_never_finds_a_gap_or_the_end_of_a_discarded_recording_while_the_tape_is_trimmed() {
    let first = Rig::new(Settings { max_bytes: 1 << 18, judges: true, ..Settings::default() });
    let mut rig = Rig::beside(first.recorder);
    let mut endless = rig.begin();
    let work = move || {
        rig.fill(&mut endless, 5);
        let mut discarded = rig.begin();
        rig.fill(&mut discarded, 1);
        rig.discard(discarded);
    };
    let mut cuts_seen = BTreeSet::new();
    disturb_work(3000, work, || {
        let tape = first.open();
        let runs = runs(&tape);
        let is_hidden = |run: &Run| !run.ends_recording() || tape.definitions().is_dropped(run);
        assert!(runs.values().flatten().all(is_hidden));
        let after_cut = runs.get(&1).and_then(|runs| runs.iter().skip_while(|run| !run.precedes_cut).nth(1));
        cuts_seen.extend(after_cut.map(|run| run.start.events));
        cuts_seen.len() >= 5
    });
    assert!(runs(&first.close()).into_keys().eq([1]));
}

#[test]
fn activity_is_found_by_its_time() {
    let rig = Rig::new(Settings::default());
    let pause = |number: i64| Activity {
        name: "jdk.GCPhasePause".to_owned(),
        start_unix_ns: number * 100,
        duration_ns: 50,
        fields: vec![Field { name: "gcId".to_owned(), value: Some(FieldValue::Integer(number)) }],
        ..Activity::default()
    };
    (0..50_000).for_each(|number| rig.recorder.write_activity(&pause(number)));
    for tape in [rig.dump(), rig.close()] {
        assert_eq!(tape.activity_during(250..=400).map(Result::unwrap).collect::<Vec<_>>(), [2, 3, 4].map(pause));
        assert_eq!(tape.activity_during(i64::MIN..=i64::MAX).count(), 50_000);
    }
}
