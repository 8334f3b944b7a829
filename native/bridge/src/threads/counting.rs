//! What a thread has counted since its last event, and under which budget.

use std::sync::Arc;

use calltape_values::Description;

use super::Token;
use super::sheet::{self, Frame, Sheet};
use crate::policy::Budget;

pub struct Counting {
    pub sheet: Sheet,
    /// The one that the sheet is armed by.
    budget: Option<Arc<Budget>>,
    /// Whether the tape and the test know that this budget has left something out.
    pub has_told: bool,
    /// The throws and catches that have no event.
    pub exceptions: u64,
    /// The last of those, until the counts are written.
    pub flight: Option<Flight>,
    /// The last throw has an event, so its catch gets one too.
    pub awaits_catch: bool,
    /// These two are empty between events. They are kept for their memory.
    pub calls: Vec<(u32, u64)>,
    pub writes: Vec<(u32, u64)>,
}

/// An exception that has left counted calls without an event.
pub struct Flight {
    exception: Description,
    /// Innermost first.
    left: Vec<Frame>,
    /// Of the sheet, after the last of those.
    height: usize,
}

impl Counting {
    pub fn borrow(is_for_trunk: bool) -> Option<Box<Self>> {
        let sheet = Sheet::borrow(is_for_trunk)?;
        sheet.forget_lines();
        let (budget, has_told, exceptions, awaits_catch, flight, calls, writes) = Default::default();
        Some(Box::new(Counting { sheet, budget, has_told, exceptions, awaits_catch, flight, calls, writes }))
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

    /// Whether the innermost call has got this exception from calls that it has left without an event.
    pub fn is_in_flight(&self, exception: Description) -> bool {
        let is_it = |flight: &Flight| flight.exception.0 == exception.0 && flight.height == self.sheet.height();
        exception.reference().identity != 0 && self.flight.as_ref().is_some_and(is_it)
    }

    pub fn leave_unreported(&mut self, token: Token, frame: Frame, exception: Description) {
        let is_in_flight = self.is_in_flight(exception);
        let mut left = self.flight.take().filter(|_| is_in_flight).map_or_else(Vec::new, |flight| flight.left);
        left.push(frame);
        sheet::leave(token);
        self.exceptions += u64::from(!frame.has(Frame::HIDDEN));
        self.flight = Some(Flight { exception, left, height: self.sheet.height() });
    }

    /// They get late entries with the next event, which ends them.
    pub fn reopen_frames_left_by(&mut self, exception: Description) {
        let is_in_flight = self.is_in_flight(exception);
        for frame in self.flight.take_if(|_| is_in_flight).into_iter().flat_map(|flight| flight.left).rev() {
            self.exceptions = self.exceptions.saturating_sub(u64::from(!frame.has(Frame::HIDDEN)));
            self.sheet.push(frame);
        }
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
