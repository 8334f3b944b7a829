//! One thread outlives several recorders.

use calltape_recorder::Settings;

use crate::rig::{Rig, outline, shown};

#[test]
fn a_thread_moves_on_to_the_next_recorder_and_an_earlier_recording_does_not() {
    let mut earlier = Rig::new(Settings::default());
    let mut recording = earlier.begin();
    let hand_off = earlier.hand_off(&mut recording);
    for _ in 0..3 {
        earlier.close();
        let mut rig = Rig::new(Settings::default());
        rig.thread_ring = std::mem::take(&mut earlier.thread_ring);
        rig.record(1);
        assert!(!recording.belongs_to(rig.recorder) && !hand_off.belongs_to(rig.recorder));
        rig.fill(&mut recording, 1);
        rig.begin_branch(hand_off);
        let tape = rig.dump();
        assert_eq!((shown(&tape), outline(&tape, 1)), (vec![1], "Begin 1(9())".to_owned()));
        earlier = rig;
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_recorder_holds_no_file_and_may_still_be_written_to() {
    let mut rig = Rig::new(Settings::default());
    let directory = rig.directory.path().canonicalize().unwrap();
    let holds_files = || {
        let open = std::fs::read_dir("/proc/self/fd").unwrap().filter_map(|it| it.ok()?.path().read_link().ok());
        let is_mapped = std::fs::read_to_string("/proc/self/maps").unwrap().contains(directory.to_str().unwrap());
        is_mapped || open.into_iter().any(|path| path.starts_with(&directory))
    };
    let mut recording = rig.begin();
    rig.fill(&mut recording, 1000);
    assert!(holds_files());
    rig.recorder.close();
    rig.fill(&mut recording, 5000);
    assert!(!holds_files());
    assert_eq!(outline(&rig.close(), 1).matches("9(").count(), 1000);
}
