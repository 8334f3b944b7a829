//! Tapes that were recorded together, linked by the HTTP requests that one sent and another served.
//!
//! A recording that served another tape's request is cut loose from its own tape's tree, and a [`Mark::Request`] stands
//! for it in the sender's. Such requests form no cycle.
//!
//! [`Mark::Request`]: crate::Mark::Request

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use calltape_format::RecordingId;

use crate::tree::links::{Node, Requests, pair, sides};
use crate::{Call, Crossing, Filter, LinkIndex, Passage, Reader, RemoteRequest, TopCalls};

/// A recording that is more requests away from a root is shown on its own.
const MAX_HOPS: usize = 64;

/// Links the readers to each other. From then on, whoever asks one of them for ancestors passes them all.
pub fn link_by_requests(readers: &mut [Reader]) -> io::Result<()> {
    if readers.iter().filter(|reader| !reader.definitions().requests.is_empty()).count() < 2 {
        return Ok(());
    }
    let (mut requests, mut all_sides): (Vec<_>, _) =
        (readers.iter().map(|_| Requests::default()).collect(), Vec::new());
    for (tape, reader) in readers.iter().enumerate() {
        all_sides.extend(sides(&reader.tape, &reader.on_chunk, tape)?);
    }
    for pair @ [sender, served] in pair(all_sides) {
        if sender.tape == served.tape {
            requests[served.tape].add_within(&pair);
            continue;
        }
        let (name, recording) = (readers[served.tape].name.as_deref().unwrap_or_default(), served.recording());
        let waited_ns = served.unix_ns.saturating_sub(sender.unix_ns).max(0) as u64;
        let request = RemoteRequest {
            tape: served.tape,
            recording,
            id: format!("{name}:{}", recording.0),
            crossing: Crossing { kind: Passage::Request, waited_ns },
            sender: (sender.tape, sender.recording()),
            position: sender.request.events.max(1),
            sent_ns: sender.time_ns,
        };
        requests[served.tape].served.insert(recording, Arc::new(request));
    }
    // The first index tells which served recording each sender lies in, and the second has the requests that are left.
    index_all(readers, &requests)?;
    let (mut calls_under, mut cut_loose) = (BTreeMap::<Node, u64>::new(), Vec::new());
    for (hops, request, above) in farthest_first(readers, &requests)? {
        if hops > MAX_HOPS {
            cut_loose.push(request);
            continue;
        }
        let own = readers[request.tape].recording(request.recording)?.map_or(0, |recording| recording.calls());
        let calls = own.saturating_add(calls_under.remove(&(request.tape, request.recording)).unwrap_or(0));
        let sum = calls_under.entry(above).or_default();
        *sum = sum.saturating_add(calls);
        requests[request.sender.0].sent.push((request, calls));
    }
    index_all(readers, &requests)?;
    for (reader, requests) in readers.iter_mut().zip(requests) {
        reader.senders = requests.served;
    }
    cut_loose.iter().for_each(|request| _ = readers[request.tape].senders.remove(&request.recording));
    Ok(())
}

fn index_all(readers: &mut [Reader], requests: &[Requests]) -> io::Result<()> {
    readers.iter_mut().zip(requests).try_for_each(|(reader, requests)| {
        (reader.link_index, reader.catalog) =
            (LinkIndex::with(&reader.tape, &reader.on_chunk, requests)?, Default::default());
        Ok(())
    })
}

/// Each request with how many lead to it from a root, itself included, and the root of its sender within that tape.
fn farthest_first(readers: &[Reader], requests: &[Requests]) -> io::Result<Vec<(usize, Arc<RemoteRequest>, Node)>> {
    let mut above = BTreeMap::new();
    for request in requests.iter().flat_map(|it| it.served.values()) {
        let (tape, sender) = request.sender;
        above.insert((request.tape, request.recording), (request, (tape, readers[tape].root_of(sender)?)));
    }
    let hops = |node| std::iter::successors(above.get(node), |(_, next)| above.get(next)).take(MAX_HOPS + 1).count();
    let mut remote_requests: Vec<_> =
        above.iter().map(|(node, (request, next))| (hops(node), Arc::clone(request), *next)).collect();
    remote_requests.sort_by_key(|(hops, request, _)| (std::cmp::Reverse(*hops), request.tape, request.recording));
    Ok(remote_requests)
}

impl RemoteRequest {
    /// Of the call that sent it, if any was open.
    pub fn sender_id(&self, readers: &[Reader]) -> io::Result<Option<String>> {
        let reader = &readers[self.sender.0];
        Ok(reader.calls_open_at((self.sender.1, self.position), 1)?.pop().map(|call| reader.id(call.id)))
    }
}

impl Reader {
    /// The request from another tape that this very recording served.
    pub fn request_served_by(&self, recording: RecordingId) -> Option<&RemoteRequest> {
        self.senders.get(&recording).map(Arc::as_ref)
    }

    /// The greatest id of a recording that served a request from another tape.
    pub fn last_served(&self) -> Option<RecordingId> {
        self.senders.last_key_value().map(|(recording, _)| *recording)
    }

    /// The request from another tape that a recording served, or the one that it hangs under.
    fn request_above(&self, recording: RecordingId) -> io::Result<Option<&RemoteRequest>> {
        Ok(if self.senders.is_empty() { None } else { self.request_served_by(self.root_of(recording)?) })
    }
}

/// A call on one of several tapes.
pub struct Ancestor<'a> {
    pub reader: &'a Reader,
    pub call: Call,
}

/// The calls around `call`, through all links and tapes, the root first; of more than `most`, the nearest
/// and the root above those.
pub fn ancestors<'a>(
    readers: &'a [Reader],
    reader: &'a Reader,
    call: &Call,
    most: usize,
) -> io::Result<Vec<Ancestor<'a>>> {
    let on = |reader, calls: Vec<Call>| calls.into_iter().rev().map(move |call| Ancestor { reader, call });
    let mut found: Vec<_> = on(reader, reader.nearest_ancestors(call, most)?).collect();
    let mut next = reader.request_above(call.id.recording)?;
    while let Some((request, reader)) = next.and_then(|request| Some((request, readers.get(request.sender.0)?))) {
        found.extend(on(reader, reader.calls_open_at((request.sender.1, request.position), most - found.len())?));
        next = reader.request_above(request.sender.1)?;
    }
    if let Some(Ancestor { reader, call }) = found.get_mut(most - 1) {
        let recording = reader.known_recording(reader.root_of(call.id.recording)?)?;
        reader.call(&recording, 1)?.into_iter().for_each(|root| *call = root);
    }
    found.reverse();
    Ok(found)
}

/// Whether a recording is shown under the sender of the request that it served. `tops` has one for each tape with any.
pub(super) fn is_under_sender(
    readers: &[Reader],
    tops: &[Option<TopCalls<'_>>],
    (tape, recording): Node,
) -> io::Result<bool> {
    let mut next = readers[tape].request_above(recording)?;
    while let Some(RemoteRequest { sender: (tape, sender), position, .. }) = next {
        if let Some(tops) = &tops[*tape]
            && tops.covers(*sender, || readers[*tape].calls_open_at((*sender, *position), usize::MAX))?
        {
            return Ok(true);
        }
        next = readers[*tape].request_above(*sender)?;
    }
    Ok(false)
}

pub(super) fn tops_of<'a>(
    readers: &'a [Reader],
    filters: &[Option<Filter>],
    adapt: fn(&Filter) -> Filter,
) -> io::Result<Vec<Option<TopCalls<'a>>>> {
    readers
        .iter()
        .zip(filters)
        .map(|(reader, filter)| filter.as_ref().map(|it| TopCalls::new(reader, &adapt(it))).transpose())
        .collect()
}

/// Widens each tape's filter by the recordings there that served the requests of what the filters select.
pub fn follow_requests(readers: &[Reader], filters: &mut [Option<Filter>]) -> io::Result<()> {
    let Some(any) = filters.iter().flatten().find(|it| it.names_trees()).cloned() else { return Ok(()) };
    if readers.iter().all(|reader| reader.senders.is_empty()) {
        return Ok(());
    }
    let tops = tops_of(readers, filters, Filter::trees_only)?;
    for (tape, (reader, filter)) in readers.iter().zip(filters).enumerate() {
        for &recording in reader.senders.keys() {
            if is_under_sender(readers, &tops, (tape, recording))? {
                let filter = filter.get_or_insert_with(|| Filter { is_served_only: true, ..any.clone() });
                filter.served.insert(recording);
            }
        }
    }
    Ok(())
}
