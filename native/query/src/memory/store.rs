//! Keeps the pages of all tables in the process: the first in memory, and the others in one file that has no name.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

const MEMORY_BYTES: usize = 6 << 20;
/// Places in the file are multiples of this long, so that a freed one fits a later page.
const GRAIN: usize = 512;

static STORE: Mutex<Store> = Mutex::new(Store { memory_bytes: 0, overflow: None });

struct Store {
    memory_bytes: usize,
    /// Only while it has a page.
    overflow: Option<Overflow>,
}

struct Overflow {
    file: File,
    length: u64,
    pages: usize,
    /// Offsets, by the grains of room there.
    free: BTreeMap<usize, Vec<u64>>,
}

pub(super) enum Stored {
    Memory(Box<[u8]>),
    File { offset: u64, length: u32 },
}

fn store() -> MutexGuard<'static, Store> {
    STORE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    fn write(&mut self, bytes: &[u8]) -> io::Result<u64> {
        let overflow = match &mut self.overflow {
            Some(overflow) => overflow,
            none => none.insert(Overflow { file: tempfile::tempfile()?, length: 0, pages: 0, free: BTreeMap::new() }),
        };
        let grains = bytes.len().div_ceil(GRAIN);
        let offset = overflow.free.get_mut(&grains).and_then(Vec::pop).unwrap_or(overflow.length);
        overflow.file.seek(SeekFrom::Start(offset))?;
        overflow.file.write_all(bytes)?;
        overflow.length = overflow.length.max(offset + (grains * GRAIN) as u64);
        overflow.pages += 1;
        Ok(offset)
    }
}

impl Stored {
    /// Where no file can be written, an answer is worth the memory.
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut store = store();
        if store.memory_bytes + bytes.len() > MEMORY_BYTES
            && let Ok(offset) = store.write(&bytes)
        {
            return Stored::File { offset, length: bytes.len() as u32 };
        }
        store.memory_bytes += bytes.len();
        Stored::Memory(bytes.into())
    }

    /// Nothing else can reach the file, so only a broken disk fails here. That is treated like broken memory.
    pub fn bytes(&self) -> Vec<u8> {
        match *self {
            Stored::Memory(ref bytes) => bytes.to_vec(),
            Stored::File { offset, length } => {
                let (mut store, mut bytes) = (store(), vec![0; length as usize]);
                let file = &mut store.overflow.as_mut().expect("it has this page").file;
                let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
                read.expect("the temporary file can be read back");
                bytes
            }
        }
    }
}

impl Drop for Stored {
    fn drop(&mut self) {
        let mut store = store();
        match *self {
            Stored::Memory(ref bytes) => store.memory_bytes -= bytes.len(),
            Stored::File { offset, length } => {
                store.overflow.take_if(|overflow| {
                    overflow.free.entry((length as usize).div_ceil(GRAIN)).or_default().push(offset);
                    overflow.pages -= 1;
                    overflow.pages == 0
                });
            }
        }
    }
}
