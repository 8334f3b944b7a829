//! Goes through a tape's chunks on all cores.

use std::io;
use std::sync::mpsc::sync_channel;
use std::thread;

use calltape_format::{ChunkIndex, Tape};

/// Each worker holds up to this many decoded chunks, of a megabyte or two, besides the one in hand.
const CHUNKS_AHEAD: usize = 3;
/// For all workers together, with those in hand.
const MAX_CHUNKS_HELD: usize = 24;
/// More would only wait for the thread that takes their results.
const MAX_WORKERS: usize = 16;

/// Does `work` for each chunk on all cores, and gives the results to `take` in the tape's order.
pub(crate) fn each_chunk<T: Send>(
    tape: &Tape,
    on_chunk: &dyn Fn(),
    work: impl Fn(ChunkIndex) -> io::Result<T> + Sync,
    take: impl FnMut(ChunkIndex, T) -> io::Result<()>,
) -> io::Result<()> {
    each_chunk_on(MAX_WORKERS, tape, on_chunk, work, take)
}

pub(crate) fn each_chunk_on<T: Send>(
    most_workers: usize,
    tape: &Tape,
    on_chunk: &dyn Fn(),
    work: impl Fn(ChunkIndex) -> io::Result<T> + Sync,
    mut take: impl FnMut(ChunkIndex, T) -> io::Result<()>,
) -> io::Result<()> {
    let (chunks, work): (Vec<_>, _) = (tape.event_chunks().collect(), &work);
    let workers = thread::available_parallelism().map_or(1, usize::from).min(most_workers);
    thread::scope(|threads| {
        let start_worker = |first: usize| {
            let (sender, receiver) = sync_channel(CHUNKS_AHEAD.min(MAX_CHUNKS_HELD / workers - 1));
            let mut own = chunks.iter().skip(first).step_by(workers);
            threads.spawn(move || own.try_for_each(|&chunk| sender.send(work(chunk)).ok()));
            receiver
        };
        let receivers: Vec<_> = (0..workers).map(start_worker).collect();
        chunks.iter().zip(receivers.iter().cycle()).try_for_each(|(&chunk, receiver)| {
            on_chunk();
            take(chunk, receiver.recv().map_err(io::Error::other)??)
        })
    })
}
