//! Decides which exceptions are only counted. One that is kept anywhere gets its whole way up, so that no caller is
//! taken for its origin.

use calltape_format::SiteId;
use calltape_values::Description;

use super::Thread;
use crate::threads::Token;
use crate::threads::sheet::{self, Frame};

impl Thread<'_, '_> {
    /// The token with which to report that a call has thrown, if that is to be recorded.
    pub fn admit_throw(&mut self, token: Token, exception: Description) -> Option<Token> {
        let counting = self.counting.as_mut()?;
        if token.0 > 0 {
            counting.reopen_frames_left_by(exception);
            return Some(token);
        }
        let height = counting.sheet.height_of(token)?;
        let frame = counting.sheet.frame(height);
        let passes =
            height + 1 == counting.sheet.height() && (frame.has(Frame::HIDDEN) || counting.is_in_flight(exception));
        if frame.has(Frame::WRITTEN) || !passes && self.keeps_exception(frame.method.0, exception) {
            self.counting.as_mut()?.reopen_frames_left_by(exception);
            self.catch_up();
            return Some(sheet::leave(token));
        }
        self.counting.as_mut()?.leave_unreported(token, frame, exception);
        None
    }

    /// The same for a catch. A finally block has no exception.
    pub fn admit_catch(&mut self, token: Token, site: SiteId, exception: Option<Description>) -> Option<Token> {
        let counting = self.counting.as_mut()?;
        let height = if token.0 < 0 { Some(counting.sheet.height_of(token)?) } else { None };
        let frame = height.map(|height| counting.sheet.frame(height));
        // The calls above the catcher have thrown unseen. Those that are on the tape must end there.
        let above = height.map_or(counting.written_height(), |height| height + 1);
        let has_unseen_throw = above < counting.sheet.height();
        let ends_calls = frame.is_none_or(|frame| frame.has(Frame::WRITTEN))
            && frame.map_or(token, |frame| frame.crosses_with).depth() < self.emitter.recording.depth();
        let is_awaited = exception.is_some() && std::mem::take(&mut counting.awaits_catch);
        let exception = exception.or(has_unseen_throw.then_some(Description::UNKNOWN));
        let is_kept = exception.is_some_and(|exception| self.keeps_exception(site.0, exception));
        let counting = self.counting.as_mut()?;
        if is_kept || is_awaited || ends_calls {
            exception.into_iter().for_each(|exception| counting.reopen_frames_left_by(exception));
            self.catch_up();
            let sheet = &self.counting.as_ref()?.sheet;
            return Some(height.map_or(token, |height| sheet.frame(height).crosses_with));
        }
        counting.exceptions += u64::from(exception.is_some());
        counting.sheet.give_up_frames_from(above);
        None
    }

    fn keeps_exception(&mut self, id: u32, exception: Description) -> bool {
        let class = exception.reference().type_id;
        self.budget().is_none_or(|budget| budget.spend_on_exception(id, class)) || self.counting_a_loss(0).is_none()
    }
}
