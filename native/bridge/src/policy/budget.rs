//! How much more of each method a test or a recording may record. Its branches spend the same budget.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use calltape_format::{MethodId, TypeId};
use calltape_options::Allowance;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

/// Of one type of exception, at one method or catch block.
const MAX_THROWS: u32 = 1000;
/// Of those that follow a spent budget. The others cost nothing.
const MAX_FRESH_STARTS: u32 = 100;
/// In a row that find no new secret, among the counted calls of a method that is likely to pass one.
const SEARCHES_OF_CARRIER: u32 = 1000;

/// What becomes of a call or a write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Admission {
    Recorded,
    /// It is counted, and its values are searched for secrets.
    Searched,
    Counted,
}

pub struct Budget {
    pub allowance: Allowance,
    /// Empty if there is none, or if the test's framework does not tell it.
    test_method: String,
    /// The name of the static initialiser or the start of a context that it is for.
    pub set_up: Option<String>,
    has_cut_own_work: AtomicBool,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    /// By method, or by the site of a write.
    shares: FxHashMap<u32, Share>,
    thrown: FxHashMap<(u32, TypeId), u32>,
    lines: FxHashSet<(MethodId, u16)>,
    is_any_spent: bool,
    fresh_starts: u32,
    alarms: Vec<Alarm>,
}

/// What has been used of one.
#[derive(Default)]
struct Share {
    calls: u64,
    /// Since the last that found a new secret.
    searches: u32,
}

impl Ledger {
    /// Returns the share if it was used up.
    #[inline]
    fn spend(&mut self, id: u32, Allowance { own, library }: Allowance, is_own: bool) -> Option<&mut Share> {
        let share = self.shares.entry(id).or_default();
        share.calls += 1;
        let is_spent = share.calls > if is_own { own } else { library };
        self.is_any_spent |= is_spent;
        is_spent.then_some(share)
    }
}

/// A word that tells a thread of a fresh start, and makes its probes ask again.
#[derive(Clone, Copy)]
pub struct Alarm(pub &'static AtomicI64);

impl Alarm {
    pub const RUNG: i64 = i64::MIN;
}

impl Budget {
    pub fn new(allowance: Allowance, test_method: &str) -> Self {
        let (set_up, has_cut_own_work, ledger) = Default::default();
        Budget { allowance, test_method: test_method.to_owned(), set_up, has_cut_own_work, ledger }
    }

    /// No line of a test starts it afresh.
    pub fn of_set_up(allowance: Allowance, name: String) -> Self {
        Budget { set_up: Some(name), ..Budget::new(allowance, "<clinit>") }
    }

    /// Returns true only the first time.
    pub fn note_cut_of_own_work(&self) -> bool {
        !self.has_cut_own_work.load(Relaxed) && !self.has_cut_own_work.swap(true, Relaxed)
    }

    /// Returns false once the method or the site has had its share.
    #[inline]
    pub fn spend(&self, id: u32, is_own: bool) -> bool {
        self.ledger.lock().spend(id, self.allowance, is_own).is_none()
    }

    /// The same, with what is to follow. The first that is counted is always searched.
    pub fn admit(&self, id: u32, is_own: bool, is_carrier: bool) -> Admission {
        match self.ledger.lock().spend(id, self.allowance, is_own) {
            None => Admission::Recorded,
            Some(share) if share.searches < if is_carrier { SEARCHES_OF_CARRIER } else { 1 } => {
                share.searches += 1;
                Admission::Searched
            }
            Some(_) => Admission::Counted,
        }
    }

    pub fn note_new_secret(&self, id: u32) {
        self.ledger.lock().shares.entry(id).and_modify(|share| share.searches = 0);
    }

    /// As [`Self::spend`], for an exception that leaves a counted call, or that a site catches.
    pub fn spend_on_exception(&self, id: u32, exception: TypeId) -> bool {
        let mut ledger = self.ledger.lock();
        let thrown = ledger.thrown.entry((id, exception)).or_default();
        *thrown = thrown.saturating_add(1);
        let has_room = *thrown <= MAX_THROWS;
        ledger.is_any_spent |= !has_room;
        has_room
    }

    /// Starts afresh if this is a line of the test that has not run before.
    pub fn reach(&self, method: MethodId, method_name: &str, line: u16) {
        let mut ledger = self.ledger.lock();
        if !self.is_of_test(method_name) || !ledger.lines.insert((method, line)) {
            return;
        }
        if ledger.is_any_spent {
            if ledger.fresh_starts == MAX_FRESH_STARTS {
                return;
            }
            (ledger.fresh_starts, ledger.is_any_spent) = (ledger.fresh_starts + 1, false);
            ledger.alarms.iter().for_each(|alarm| alarm.0.store(Alarm::RUNG, Relaxed));
        }
        ledger.shares.clear();
        ledger.thrown.clear();
    }

    /// A lambda has the name of the method around it in its own. Spock numbers its tests.
    fn is_of_test(&self, method: &str) -> bool {
        self.test_method.is_empty()
            || method == self.test_method
            || method.split('$').any(|part| part == self.test_method || part.starts_with("spock_feature_"))
    }

    pub fn add_alarm(&self, alarm: Alarm) {
        self.ledger.lock().alarms.push(alarm);
    }

    pub fn remove_alarm(&self, alarm: Alarm) {
        self.ledger.lock().alarms.retain(|it| !std::ptr::eq(it.0, alarm.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_end_unless_they_find_new_secrets() {
        let budget = Budget::new(Allowance { own: 2, library: 2 }, "");
        let searches = |id, is_carrier| {
            (0..5000).filter(|_| budget.admit(id, true, is_carrier) == Admission::Searched).count() as u32
        };
        assert_eq!([searches(1, false), searches(2, true), searches(2, true)], [1, SEARCHES_OF_CARRIER, 0]);
        budget.note_new_secret(2);
        assert_eq!([searches(1, false), searches(2, true)], [0, SEARCHES_OF_CARRIER]);
    }
}
