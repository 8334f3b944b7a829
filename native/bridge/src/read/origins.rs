//! Where exceptions were thrown.
//!
//! `getStackTrace` can be overridden, and the private method behind it locks the exception and changes it. So the
//! frames are made from the JVM's own notes, and remembered: one exception is recorded at each call that it leaves.

use std::collections::VecDeque;
use std::sync::Arc;

use calltape_format::definition::Frame;
use calltape_jvm::{Env, Instance, Object, Weak};
use calltape_names::is_jdk_class;
use parking_lot::Mutex;

use super::steps::Steps;

const REMEMBERED: usize = 32;
const MAX_FRAMES_SEARCHED: usize = 32;
const MAX_NAME: usize = 500;

/// The top frame of a stack trace and, if that is the JDK's, the nearest one that is not.
type Origin = Arc<[Option<String>; 2]>;

/// By backtrace, which `fillInStackTrace` replaces. A thread that finds the lock taken does without.
static ORIGINS: Mutex<VecDeque<(Weak, Origin)>> = Mutex::new(VecDeque::new());

pub fn forget_origins(env: Env<'_>) {
    std::mem::take(&mut *ORIGINS.lock()).into_iter().for_each(|(weak, _)| weak.delete(env));
}

pub fn origin<'a>(steps: &mut Steps<'a>, exception: Instance<'a>) -> Option<Origin> {
    let (env, jdk) = (steps.reader.env, &steps.reader.catalog.jdk);
    let assigned = exception.objects("stackTrace")?;
    if assigned.length() > 0 {
        return search(steps, exception, |index| assigned.get(index));
    }
    if let Some(frame_at) = jdk.frame_at {
        return search(steps, exception, |index| frame_at.with(index as i64).object(env, exception.object())?);
    }
    let backtrace = exception.reference("backtrace")??;
    let recall =
        |known: &VecDeque<(Weak, Origin)>| known.iter().find(|it| it.0.is(env, backtrace)).map(|it| it.1.clone());
    if let origin @ Some(_) = ORIGINS.try_lock().and_then(|known| recall(&known)) {
        return origin;
    }
    let frames = jdk.frames(exception)?;
    let origin = search(steps, exception, |index| frames.get(index))?;
    if let Some(mut known) = ORIGINS.try_lock() {
        known.push_front((Weak::to(env, backtrace)?, origin.clone()));
        let kept = known.len().min(REMEMBERED);
        known.drain(kept..).for_each(|(weak, _)| weak.delete(env));
    }
    Some(origin)
}

fn search<'a>(
    steps: &mut Steps<'a>,
    exception: Instance<'a>,
    element: impl Fn(usize) -> Option<Object<'a>>,
) -> Option<Origin> {
    let mut frames =
        (0..MAX_FRAMES_SEARCHED).map_while(|index| frame(steps.part(exception, "stackTrace", element(index)?)?));
    let top = frames.next()?;
    let outside_jdk = is_jdk_class(&top.class).then(|| frames.find(|frame| !is_jdk_class(&frame.class))).flatten();
    Some(Arc::new([Some(top), outside_jdk].map(|frame| Some(frame?.to_string()))))
}

fn frame(element: Instance<'_>) -> Option<Frame> {
    let text = |name| element.string(name).map(|text| text.start(element.env, MAX_NAME));
    Some(Frame {
        class: text("declaringClass")?,
        method: text("methodName")?,
        source_file: text("fileName").unwrap_or_default(),
        line: element.number("lineNumber")?.max(0) as u32,
    })
}
