//! The tapes on show. It notices when they change, come and go.
//!
//! A file is known by a key that no other gets, so a question that is under way never reads another in its place.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use calltape_format::{RecordingId, Tape};
use calltape_query::tapes::{Listener, TapeFile};
use calltape_query::text::printable;
use calltape_query::{LinkIndex, Reader, TapeSet};
use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

use super::facts::TapeFacts;
use super::linked_tapes::LinkedTapes;
use super::refusals::not_found;
use super::watched_tape::WatchedTape;
use crate::input::last_run;
use crate::input::tapes::TERMINAL;

/// An opened tape holds its definitions.
const OPEN_TAPES: NonZeroUsize = NonZeroUsize::new(6).unwrap();
/// The first tree gets the processor first.
const CHECK_DELAY: Duration = Duration::from_secs(2);

/// What the first search has skipped is not told again with each look.
const SILENT: Listener = Listener { on_skipped: drop, ..TERMINAL };

pub struct WatchedTapes {
    /// None stands for the tapes of whichever `calltape test` ran last.
    paths: Vec<PathBuf>,
    state: Mutex<State>,
}

struct State {
    tapes: BTreeMap<usize, WatchedTape>,
    next_key: usize,
    opened: LruCache<usize, (Tape, LinkIndex)>,
    version: u64,
    /// With the version that they hold for.
    linked: (u64, LinkedTapes),
}

#[derive(Serialize, TS)]
pub struct TapeList {
    /// Rises whenever an answer may have changed.
    version: u64,
    /// In the order in which they were found.
    tapes: Vec<TapeFacts>,
}

impl WatchedTapes {
    /// Fails unless a tape can be read.
    pub fn open(paths: Vec<PathBuf>) -> Result<Self> {
        let set = TapeSet::find(last_run::unless_named(&paths)?, TERMINAL)?;
        let (tapes, opened, linked) = (BTreeMap::new(), LruCache::new(OPEN_TAPES), Default::default());
        let mut state = State { tapes, next_key: 0, opened, version: 0, linked };
        state.follow(set.files().to_vec());
        let is_all_unreadable = state.tapes.values().all(|tape| tape.facts.error.is_some());
        let mut needed = state.tapes.values().filter(|tape| is_all_unreadable || paths.contains(&tape.file.path));
        match needed.find_map(|tape| tape.facts.error.clone()) {
            Some(error) => Err(anyhow!(error)),
            None => Ok(WatchedTapes { paths, state: Mutex::new(state) }),
        }
    }

    /// Looks at the files again.
    pub fn list(self: &Arc<Self>) -> Result<TapeList> {
        let paths = if self.paths.is_empty() { last_run::tapes()?.unwrap_or_default() } else { self.paths.clone() };
        let files = TapeFile::all_at(&paths, SILENT);
        let mut state = self.state.lock();
        state.follow(files);
        for (&key, tape) in &mut state.tapes {
            if tape.begin_check() {
                let (watched, file) = (Arc::clone(self), tape.file.clone());
                std::thread::spawn(move || watched.check(key, &file));
            }
        }
        Ok(TapeList { version: state.version, tapes: state.tapes.values().map(|tape| tape.facts.clone()).collect() })
    }

    /// It reads without the lock.
    fn check(&self, key: usize, file: &TapeFile) {
        std::thread::sleep(CHECK_DELAY);
        let Some(damaged) = file.open(true).ok().filter(Tape::is_damaged) else { return };
        let mut state = self.state.lock();
        if state.tapes.get_mut(&key).is_some_and(|tape| tape.take_damaged(&damaged)) {
            state.take_change(key, Ok(damaged));
        }
    }

    pub fn version(&self) -> u64 {
        self.state.lock().version
    }

    /// The oldest first.
    pub fn readable(&self) -> Vec<usize> {
        let state = self.state.lock();
        let mut keys: Vec<_> =
            state.tapes.keys().copied().filter(|key| state.tapes[key].facts.error.is_none()).collect();
        keys.sort_by_key(|key| state.tapes[key].facts.started_unix_ns);
        keys
    }

    /// Why the others cannot be read.
    pub fn errors(&self) -> Vec<String> {
        self.state.lock().tapes.values().filter_map(|tape| tape.facts.error.clone()).collect()
    }

    /// No name is the tape that was found first, whose ids had none while it was alone.
    pub fn key_of(&self, name: Option<&str>) -> Result<usize> {
        let state = self.state.lock();
        let found = state.tapes.iter().find(|(_, tape)| name.is_none_or(|name| printable(&tape.file.name) == name));
        found.map(|(&key, _)| key).ok_or_else(|| not_found(format!("there is no tape {}", name.unwrap_or("left"))))
    }

    pub fn reader(&self, key: usize) -> Result<Reader> {
        let mut state = self.state.lock();
        if state.tapes.get(&key).is_some_and(|tape| tape.facts.has_requests) {
            state.link_by_requests()?;
        }
        state.reader(key)
    }

    /// The id of the call on another tape whose request a recording served.
    pub fn sender_of(&self, key: usize, recording: RecordingId) -> Option<String> {
        let state = self.state.lock();
        state.linked.1.senders.get(&(key, recording)).filter(|_| state.linked.0 == state.version).cloned()
    }
}

impl State {
    /// Takes the files that there are now.
    fn follow(&mut self, files: Vec<TapeFile>) {
        let mut unseen: HashMap<_, _> = self.tapes.iter().map(|(&key, tape)| (tape.file.path.clone(), key)).collect();
        for file in files {
            let key = unseen.remove(&file.path).unwrap_or(self.next_key);
            self.next_key = self.next_key.max(key + 1);
            let tape = self.tapes.entry(key).or_insert_with(|| WatchedTape::new(file.clone()));
            tape.rename(file);
            tape.look().into_iter().for_each(|changed| self.take_change(key, changed));
        }
        for key in unseen.into_values() {
            // A file that stays open keeps its room on the disk.
            self.tapes.remove(&key);
            self.opened.pop(&key);
            (self.linked, self.version) = (Default::default(), self.version + 1);
        }
    }

    fn take_change(&mut self, key: usize, changed: io::Result<Tape>) {
        self.version += 1;
        self.opened.pop(&key);
        changed.into_iter().for_each(|tape| _ = self.opened.put(key, (tape, LinkIndex::default())));
    }

    fn reader(&mut self, key: usize) -> Result<Reader> {
        let watched = self.tapes.get_mut(&key).ok_or_else(|| not_found("that tape has been removed"))?;
        let (tape, link_index) = match self.linked.1.tapes.get(&key).filter(|_| self.linked.0 == self.version) {
            Some(linked) => linked,
            None => self.opened.try_get_or_insert(key, || watched.open().map(|tape| (tape, LinkIndex::default())))?,
        };
        let mut reader = Reader::new(tape.clone());
        (reader.name, reader.link_index) = (watched.file.id_prefix.clone(), link_index.clone());
        Ok(reader)
    }

    fn link_by_requests(&mut self) -> Result<()> {
        if self.linked.0 != self.version {
            let takes_part = |facts: &TapeFacts| facts.has_requests && facts.error.is_none();
            let keys: Vec<_> = self.tapes.keys().copied().filter(|key| takes_part(&self.tapes[key].facts)).collect();
            let readers = keys.iter().map(|&key| self.reader(key)).collect::<Result<_>>()?;
            self.linked = (self.version, LinkedTapes::of(&keys, readers)?);
        }
        Ok(())
    }
}
