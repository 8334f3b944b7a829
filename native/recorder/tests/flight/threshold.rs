//! `threshold`: quick subtrees become counts.

use std::time::Duration;

use calltape_format::SiteId;
use calltape_format::event::Code;
use calltape_recorder::{Recording, Settings};

use crate::rig::{Rig, outline, pass_ns, runs};

/// `(` enters, `)` leaves, `.` lets half the threshold pass, `!` throws, `w` writes a field and `h` hands
/// work off.
fn play(script: &str) -> (Rig, Recording) {
    let mut rig = Rig::new(Settings { threshold: Some(Duration::from_nanos(100)), ..Settings::default() });
    let mut recording = rig.begin();
    for step in script.chars() {
        match step {
            '(' => rig.enter(&mut recording, 2),
            ')' => rig.exit(&mut recording),
            '!' => rig.emitter(&mut recording).exit(Code::THROW, |_| {}),
            '.' => pass_ns(50),
            'w' => rig.emitter(&mut recording).at_site(Code::WRITE, SiteId(1), |_| {}),
            _ => _ = rig.hand_off(&mut recording),
        }
    }
    (rig, recording)
}

fn recorded(script: &str) -> String {
    let tape = play(script).0.close();
    assert_eq!(runs(&tape).len(), 1);
    outline(&tape, 1).replace("Begin 1(", "")
}

#[test]
fn quick_calls_leave_one_count_and_take_no_numbers() {
    assert_eq!(recorded("()(()())(.))"), "-5 )");
    assert_eq!(recorded("()(()(..)())()())"), "-1 2(-1 2()-1 )-2 )");
    assert_eq!(recorded("((.)(.)))"), "2(-2 ))");
    assert_eq!(recorded("(w)w(w..))"), "-1 Write 2(Write ))");
}

#[test]
fn a_quick_call_that_throws_stays_with_its_callers() {
    assert_eq!(recorded("()(()(()!())())"), "-1 2(-1 2(-1 Throw -1 )-1 )");
}

#[test]
fn a_hand_off_pins_the_calls_around_it() {
    assert_eq!(recorded("()(()(h()))())"), "-1 2(-1 2(HandOff -1 ))-1 )");
}

#[test]
fn a_dump_shows_the_calls_that_a_thread_is_stuck_in() {
    let (mut rig, mut recording) = play("()((..(");
    assert_eq!(outline(&rig.dump(), 1), "Begin 1(-1 2(2(");
    (0..4).for_each(|_| rig.exit(&mut recording));
    assert_eq!(outline(&rig.close(), 1), "Begin 1(-1 2(2(-1 )))");
}

#[test]
fn a_call_with_more_events_than_can_be_held_stays() {
    assert_eq!(recorded(&format!("({}))", "w".repeat(20_000))), format!("2({}))", "Write ".repeat(20_000)));
}

#[test]
fn every_call_is_either_kept_or_counted() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut script, mut depth) = (String::new(), 0);
    for step in std::iter::repeat_with(|| char::from(*random.choice(b"(((((()))))))..wh").unwrap())).take(20_000) {
        if step != ')' || depth > 0 {
            depth += i32::from(step == '(') - i32::from(step == ')');
            script.push(step);
        }
    }
    let outline = recorded(&(script.clone() + &")".repeat(depth as usize + 1)));
    let counted = outline.split('-').skip(1).map(|rest| rest.split(' ').next().unwrap().parse::<usize>().unwrap());
    let (kept, counted) = (outline.matches('(').count(), counted.sum::<usize>());
    assert!(kept > 1000 && counted > 1000, "{kept} kept, {counted} counted");
    assert_eq!(kept + counted, script.matches('(').count());
    assert_eq!(outline.matches("HandOff").count(), script.matches('h').count());
}
