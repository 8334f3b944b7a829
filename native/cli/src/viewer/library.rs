//! The tapes on show. It notices when one grows or is replaced, and when a directory gets another.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};

use calltape_format::{Change, Follower, RecordingId, Tape};

use calltape_query::{LinkIndex, Reader};
use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;

use super::facts::Facts;
use super::ties::Ties;
use crate::input::{Tapes, cannot_read};

/// An opened tape holds its definitions.
const OPEN_TAPES: NonZeroUsize = NonZeroUsize::new(6).unwrap();
/// A longer tape is shown first, and checked for damage meanwhile.
const CHECKED_AT_ONCE_BYTES: u64 = 32 << 20;
/// The first tree gets the processor first.
const CHECK_DELAY: Duration = Duration::from_secs(2);

pub struct Library {
    paths: Vec<PathBuf>,
    state: Mutex<State>,
}

struct State {
    /// It only grows, so an index stays valid.
    files: Vec<File>,
    opened: LruCache<usize, (Tape, LinkIndex)>,
    version: u64,
    /// With the version that they hold for.
    ties: (u64, Ties),
}

struct File {
    stamp: Option<(u64, SystemTime)>,
    /// While its JVM writes it.
    follower: Option<Follower>,
    check: Check,
    facts: Facts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Check {
    Due,
    Begun,
    FoundDamage,
}

#[derive(Serialize)]
pub struct Catalogue {
    /// Rises whenever an answer may have changed.
    version: u64,
    tapes: Vec<Facts>,
}

impl Library {
    /// Fails unless a tape can be read.
    pub fn open(paths: Vec<PathBuf>) -> Result<Self> {
        let mut state =
            State { files: Vec::new(), opened: LruCache::new(OPEN_TAPES), version: 0, ties: Default::default() };
        state.add(&Tapes::of(&paths)?);
        let is_all_unreadable = state.files.iter().all(|file| file.facts.error.is_some());
        let mut needed = state.files.iter().filter(|file| is_all_unreadable || paths.contains(&file.facts.path));
        if let Some(error) = needed.find_map(|file| file.facts.error.clone()) {
            return Err(anyhow!(error));
        }
        if let [only] = state.files.as_mut_slice() {
            only.facts.name = None;
        }
        Ok(Library { paths, state: Mutex::new(state) })
    }

    /// Looks at the files again.
    pub fn catalogue(self: &Arc<Self>) -> Catalogue {
        let found = self.paths.iter().any(|path| path.is_dir()).then(|| Tapes::of(&self.paths).ok()).flatten();
        let mut state = self.state.lock();
        found.iter().for_each(|tapes| state.add(tapes));
        for index in 0..state.files.len() {
            state.refresh(index);
            let file = &mut state.files[index];
            if file.check == Check::Due && file.facts.complete && file.facts.bytes > CHECKED_AT_ONCE_BYTES {
                file.check = Check::Begun;
                let (library, path) = (Arc::clone(self), file.facts.path.clone());
                std::thread::spawn(move || library.check(index, &path));
            }
        }
        Catalogue { version: state.version, tapes: state.files.iter().map(|file| file.facts.clone()).collect() }
    }

    fn check(&self, index: usize, path: &Path) {
        std::thread::sleep(CHECK_DELAY);
        if let Some(tape) = Tape::open(path).ok().filter(Tape::is_damaged) {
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
            state.tie()?;
        }
        state.reader(index)
    }

    /// The id of the call on another tape whose request a recording served.
    pub fn sender_of(&self, index: usize, recording: RecordingId) -> Option<String> {
        self.state.lock().ties.1.senders.get(&(index, recording)).cloned()
    }
}

impl State {
    fn reader(&mut self, index: usize) -> Result<Reader> {
        let tied = self.ties.1.tapes.get(&index).filter(|_| self.ties.0 == self.version);
        let opened = tied.or_else(|| self.opened.get(&index)).cloned();
        let (tape, link_index) = opened.map_or_else(|| self.load(index), Ok)?;
        let mut reader = Reader::new(tape);
        (reader.name, reader.link_index) = (self.files[index].facts.name.clone(), link_index);
        Ok(reader)
    }

    fn tie(&mut self) -> Result<()> {
        if self.ties.0 != self.version {
            let takes_part = |facts: &Facts| facts.has_requests && facts.error.is_none();
            let indices: Vec<_> = (0..self.files.len()).filter(|&index| takes_part(&self.files[index].facts)).collect();
            let readers = indices.iter().map(|&index| self.reader(index)).collect::<Result<_>>()?;
            self.ties = (self.version, Ties::of(&indices, readers)?);
        }
        Ok(())
    }

    /// Those that are new.
    fn add(&mut self, tapes: &Tapes) {
        for (path, name) in tapes.files() {
            if self.files.iter().all(|file| file.facts.path != path) {
                let facts = Facts::new(name, path);
                self.files.push(File { stamp: None, follower: None, check: Check::Due, facts });
                _ = self.load(self.files.len() - 1);
            }
        }
    }

    fn refresh(&mut self, index: usize) {
        let file = &mut self.files[index];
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
        } else if stamp_of(&file.facts.path).is_some_and(|now| Some(now) != file.stamp) {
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
        let file = &mut self.files[index];
        if let Some(tape) = file.follower.as_ref().map(|follower| follower.tape().clone()) {
            return Ok(self.adopt(index, tape));
        }
        let stamp = stamp_of(&file.facts.path);
        if std::mem::replace(&mut file.stamp, stamp) != stamp {
            (file.check, self.version) = (Check::Due, self.version + 1);
        }
        let is_trusted =
            file.check != Check::FoundDamage && stamp.is_some_and(|(bytes, _)| bytes > CHECKED_AT_ONCE_BYTES);
        let opened = if is_trusted { Tape::open_trusting(&file.facts.path) } else { Tape::open(&file.facts.path) };
        let opened = opened.map_err(|error| cannot_read(&file.facts.path, &error));
        file.facts.error = opened.as_ref().err().map(ToString::to_string);
        self.opened.pop(&index);
        let tape = opened?;
        let follower = (!tape.is_complete()).then(|| Follower::open(&file.facts.path).ok()).flatten();
        file.follower = follower.filter(|follower| !follower.is_over());
        let tape = file.follower.as_ref().map_or(tape, |follower| follower.tape().clone());
        Ok(self.adopt(index, tape))
    }
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}
