//! The tapes on show. It notices when one grows or is replaced, and when a directory gets another.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use calltape_format::{Change, Follower, RecordingId, Tape};
use calltape_query::tapes::Listener;
use calltape_query::{LinkIndex, Reader, TapeSet};
use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

use super::facts::TapeFacts;
use super::linked_tapes::LinkedTapes;
use crate::input::tapes::TERMINAL;

/// An opened tape holds its definitions.
const OPEN_TAPES: NonZeroUsize = NonZeroUsize::new(6).unwrap();
/// A longer tape is shown first, and checked for damage meanwhile.
const CHECKED_AT_ONCE_BYTES: u64 = 32 << 20;
/// The first tree gets the processor first.
const CHECK_DELAY: Duration = Duration::from_secs(2);

/// A worker shows the progress of its own reader, on the page.
const LISTENER: Listener = Listener { on_opened: |_, _| Box::new(|| ()), ..TERMINAL };

pub struct WatchedTapes {
    paths: Vec<PathBuf>,
    state: Mutex<State>,
}

struct State {
    set: TapeSet,
    /// One for each of the set's.
    files: Vec<File>,
    opened: LruCache<usize, (Tape, LinkIndex)>,
    version: u64,
    /// With the version that they hold for.
    linked: (u64, LinkedTapes),
}

struct File {
    stamp: Option<(u64, SystemTime)>,
    /// While its JVM writes it.
    follower: Option<Follower>,
    check: Check,
    facts: TapeFacts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Check {
    Due,
    Begun,
    FoundDamage,
}

#[derive(Serialize, TS)]
pub struct TapeList {
    /// Rises whenever an answer may have changed.
    version: u64,
    tapes: Vec<TapeFacts>,
}

impl WatchedTapes {
    /// Fails unless a tape can be read.
    pub fn open(paths: Vec<PathBuf>) -> Result<Self> {
        let (set, opened) = (TapeSet::find(paths.clone(), LISTENER)?, LruCache::new(OPEN_TAPES));
        let mut state = State { set, files: Vec::new(), opened, version: 0, linked: Default::default() };
        state.load_new();
        let is_all_unreadable = state.files.iter().all(|file| file.facts.error.is_some());
        let mut needed =
            state.files.iter().zip(state.set.files()).filter(|(_, it)| is_all_unreadable || paths.contains(&it.path));
        if let Some(error) = needed.find_map(|(file, _)| file.facts.error.clone()) {
            return Err(anyhow!(error));
        }
        Ok(WatchedTapes { paths, state: Mutex::new(state) })
    }

    /// Looks at the files again.
    pub fn list(self: &Arc<Self>) -> TapeList {
        let found = self
            .paths
            .iter()
            .any(|path| path.is_dir())
            .then(|| TapeSet::find(self.paths.clone(), LISTENER).ok())
            .flatten();
        let mut state = self.state.lock();
        found.into_iter().for_each(|found| state.set.add_new(found));
        state.load_new();
        for index in 0..state.files.len() {
            state.refresh(index);
            let file = &mut state.files[index];
            if file.check == Check::Due && file.facts.complete && file.facts.bytes > CHECKED_AT_ONCE_BYTES {
                file.check = Check::Begun;
                let (watched, set) = (Arc::clone(self), state.set.clone());
                std::thread::spawn(move || watched.check(index, &set));
            }
        }
        TapeList { version: state.version, tapes: state.files.iter().map(|file| file.facts.clone()).collect() }
    }

    /// It has a copy of the set, so that it reads without the lock.
    fn check(&self, index: usize, set: &TapeSet) {
        std::thread::sleep(CHECK_DELAY);
        if let Some(tape) = set.open_tape(index, true).ok().filter(Tape::is_damaged) {
            let mut state = self.state.lock();
            state.files[index].check = Check::FoundDamage;
            state.adopt(index, tape);
            state.version += 1;
        }
    }

    pub fn version(&self) -> u64 {
        self.state.lock().version
    }

    pub fn readable(&self) -> Vec<usize> {
        let state = self.state.lock();
        (0..state.files.len()).filter(|&index| state.files[index].facts.error.is_none()).collect()
    }

    /// Why the others cannot be read.
    pub fn errors(&self) -> Vec<String> {
        self.state.lock().files.iter().filter_map(|file| file.facts.error.clone()).collect()
    }

    /// No name is the first tape.
    pub fn index_of(&self, name: Option<&str>) -> Option<usize> {
        self.state.lock().files.iter().position(|file| name.is_none() || file.facts.name.as_deref() == name)
    }

    pub fn reader(&self, index: usize) -> Result<Reader> {
        let mut state = self.state.lock();
        if state.files[index].facts.has_requests {
            state.link_by_requests()?;
        }
        state.reader(index)
    }

    /// The id of the call on another tape whose request a recording served.
    pub fn sender_of(&self, index: usize, recording: RecordingId) -> Option<String> {
        self.state.lock().linked.1.senders.get(&(index, recording)).cloned()
    }
}

impl State {
    fn reader(&mut self, index: usize) -> Result<Reader> {
        let linked = self.linked.1.tapes.get(&index).filter(|_| self.linked.0 == self.version);
        let opened = linked.or_else(|| self.opened.get(&index)).cloned();
        let (tape, link_index) = opened.map_or_else(|| self.load(index), Ok)?;
        let mut reader = self.set.reader(index, tape);
        reader.link_index = link_index;
        Ok(reader)
    }

    fn link_by_requests(&mut self) -> Result<()> {
        if self.linked.0 != self.version {
            let takes_part = |facts: &TapeFacts| facts.has_requests && facts.error.is_none();
            let indices: Vec<_> = (0..self.files.len()).filter(|&index| takes_part(&self.files[index].facts)).collect();
            let readers = indices.iter().map(|&index| self.reader(index)).collect::<Result<_>>()?;
            self.linked = (self.version, LinkedTapes::of(&indices, readers)?);
        }
        Ok(())
    }

    fn load_new(&mut self) {
        for index in self.files.len()..self.set.files().len() {
            let facts = TapeFacts::new(&self.set.files()[index]);
            self.files.push(File { stamp: None, follower: None, check: Check::Due, facts });
            _ = self.load(index);
        }
    }

    fn refresh(&mut self, index: usize) {
        let (file, path) = (&mut self.files[index], &self.set.files()[index].path);
        if let Some(mut follower) = file.follower.take()
            && let Ok(change) = follower.poll()
        {
            let grown = (change != Change::Nothing).then(|| follower.tape().clone());
            // Once it is over, its stamp is found to have changed, and it is opened like any other.
            (file.follower, file.stamp) = ((!follower.is_over()).then_some(follower), None);
            if let Some(tape) = grown {
                self.adopt(index, tape);
                self.version += 1;
            }
        } else if stamp_of(path).is_some_and(|now| Some(now) != file.stamp) {
            _ = self.load(index);
        }
    }

    fn adopt(&mut self, index: usize, tape: Tape) -> (Tape, LinkIndex) {
        self.files[index].facts.take_from(&tape);
        let opened = (tape, LinkIndex::default());
        self.opened.put(index, opened.clone());
        opened
    }

    fn load(&mut self, index: usize) -> Result<(Tape, LinkIndex)> {
        let (file, path) = (&mut self.files[index], &self.set.files()[index].path);
        if let Some(tape) = file.follower.as_ref().map(|follower| follower.tape().clone()) {
            return Ok(self.adopt(index, tape));
        }
        let stamp = stamp_of(path);
        if std::mem::replace(&mut file.stamp, stamp) != stamp {
            (file.check, self.version) = (Check::Due, self.version + 1);
        }
        let is_trusted =
            file.check != Check::FoundDamage && stamp.is_some_and(|(bytes, _)| bytes > CHECKED_AT_ONCE_BYTES);
        let opened = self.set.open_tape(index, !is_trusted);
        file.facts.error = opened.as_ref().err().map(ToString::to_string);
        self.opened.pop(&index);
        let tape = opened?;
        let follower = (!tape.is_complete()).then(|| Follower::open(path).ok()).flatten();
        file.follower = follower.filter(|follower| !follower.is_over());
        let tape = file.follower.as_ref().map_or(tape, |follower| follower.tape().clone());
        Ok(self.adopt(index, tape))
    }
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}
