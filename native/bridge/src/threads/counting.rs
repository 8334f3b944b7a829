//! What a thread has counted since its last event, and under which budget.

use std::sync::Arc;

use super::sheet::{Frame, Sheet};
use crate::policy::Budget;

pub struct Counting {
    pub sheet: Sheet,
    /// The one that the sheet is armed by.
    budget: Option<Arc<Budget>>,
    /// Whether the tape and the test know that this budget has left something out.
    pub has_told: bool,
    /// The throws and catches that have no event.
    pub exceptions: u64,
    /// The last throw has an event, so its catch gets one too.
    pub awaits_catch: bool,
    /// These two are empty between events. They are kept for their memory.
    pub calls: Vec<(u32, u64)>,
    pub writes: Vec<(u32, u64)>,
}

impl Counting {
    pub fn borrow(is_for_trunk: bool) -> Option<Box<Self>> {
        let sheet = Sheet::borrow(is_for_trunk)?;
        sheet.forget_lines();
        let (budget, has_told, exceptions, awaits_catch, calls, writes) = Default::default();
        Some(Box::new(Counting { sheet, budget, has_told, exceptions, awaits_catch, calls, writes }))
    }

    /// Whether an event would have to wait for counts, or for late entries.
    #[inline(always)]
    pub fn is_behind(&self) -> bool {
        self.sheet.listed() != 0 || self.exceptions != 0 || self.unwritten_top().is_some()
    }

    /// The innermost frame, unless that has its entry on the tape.
    #[inline(always)]
    pub fn unwritten_top(&self) -> Option<Frame> {
        let top = self.sheet.height().checked_sub(1).map(|height| self.sheet.frame(height));
        top.filter(|frame| !frame.has(Frame::WRITTEN))
    }

    /// How many frames have their entries on the tape. They are the outermost.
    pub fn written_height(&self) -> usize {
        self.height_up_to(|frame| frame.has(Frame::WRITTEN))
    }

    /// Drops the written frames that the recording has left without their exits.
    pub fn unwind_to(&mut self, depth: u32) {
        let height = self.height_up_to(|frame| !frame.has(Frame::WRITTEN) || frame.crosses_with.depth() <= depth);
        self.sheet.give_up_frames_from(height);
    }

    fn height_up_to(&self, is_last: impl Fn(Frame) -> bool) -> usize {
        (0..self.sheet.height()).rfind(|&height| is_last(self.sheet.frame(height))).map_or(0, |last| last + 1)
    }

    /// Keeps the probe from counting by another budget than this, or by one that has started afresh.
    #[inline]
    pub fn follow(&mut self, budget: Option<&Arc<Budget>>) {
        if self.budget.as_ref().map(Arc::as_ptr) != budget.map(Arc::as_ptr) {
            self.change_to(budget.cloned());
        } else if self.sheet.silence_alarm() {
            self.sheet.disarm();
        }
    }

    #[cold]
    fn change_to(&mut self, budget: Option<Arc<Budget>>) {
        self.budget.iter().for_each(|earlier| earlier.remove_alarm(self.sheet.alarm()));
        budget.iter().for_each(|next| next.add_alarm(self.sheet.alarm()));
        self.sheet.disarm();
        if self.budget.is_some() {
            self.sheet.forget_lines();
        }
        (self.budget, self.has_told) = (budget, false);
    }
}

impl Drop for Counting {
    fn drop(&mut self) {
        self.budget.iter().for_each(|budget| budget.remove_alarm(self.sheet.alarm()));
    }
}
