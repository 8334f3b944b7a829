//! The bytes of a tape: a file, continued by the chunks recovered from its rings.

use std::fs::File;
use std::io;
use std::sync::Arc;

use calltape_system::read_exact_at;

/// Files are read by position rather than mapped: memory stays flat, and a file that shrinks is only an error.
#[derive(Clone)]
pub(crate) struct Source {
    file: Option<Arc<File>>,
    /// How much of the file counts.
    file_length: u64,
    continuation: Arc<Vec<u8>>,
}

impl Source {
    pub fn new(file: Arc<File>, file_length: u64, continuation: Vec<u8>) -> Self {
        Source { file: Some(file), file_length, continuation: Arc::new(continuation) }
    }

    /// All that the file has now.
    pub fn of(file: &Arc<File>) -> io::Result<Self> {
        Ok(Self::new(Arc::clone(file), file.metadata()?.len(), Vec::new()))
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Source { file: None, file_length: 0, continuation: Arc::new(bytes) }
    }

    pub fn file_length(&self) -> u64 {
        self.file_length
    }

    pub fn length(&self) -> u64 {
        self.file_length + self.continuation.len() as u64
    }

    /// Reads `length` bytes into `buffer`, or as many as there are.
    pub fn read(&self, offset: u64, length: usize, buffer: &mut Vec<u8>) -> io::Result<()> {
        let length = (length as u64).min(self.length().saturating_sub(offset));
        buffer.resize(length as usize, 0);
        let (from_file, rest) = buffer.split_at_mut(length.min(self.file_length.saturating_sub(offset)) as usize);
        if let Some(file) = &self.file {
            read_exact_at(file, from_file, offset)?;
        }
        if !rest.is_empty() {
            let start = offset.saturating_sub(self.file_length) as usize;
            rest.copy_from_slice(&self.continuation[start..][..rest.len()]);
        }
        Ok(())
    }
}
