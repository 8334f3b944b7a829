//! What a tape says about itself: options that were ignored, and what it lacks.

use std::collections::HashSet;

use calltape_format::definition::{Lack, Note, NoteKind};
use calltape_recorder::Recorder;
use parking_lot::Mutex;

use crate::say::say;

/// Notes past this many are dropped, with one that says so.
const MAX_NOTES: usize = 1000;

pub struct Notes {
    recorder: &'static Recorder,
    made: Mutex<Made>,
}

#[derive(Default)]
struct Made {
    texts: HashSet<String>,
    has_said_loss: bool,
}

impl Notes {
    pub fn new(recorder: &'static Recorder) -> Self {
        Notes { recorder, made: Mutex::default() }
    }

    pub fn note(&self, kind: NoteKind, text: String) {
        self.add(Note::new(kind, text));
    }

    /// Writes a note to the tape, once however often it is made.
    pub fn add(&self, note: Note) {
        let mut made = self.made.lock();
        if made.texts.len() < MAX_NOTES && made.texts.insert(note.text.clone()) {
            self.recorder.define(note);
            if made.texts.len() == MAX_NOTES {
                self.recorder.define(Note::new(NoteKind::Loss, "there are more notes than a tape keeps"));
            }
        }
    }

    /// The first loss also goes to stderr.
    pub fn loss(&self, lack: Lack, text: String) {
        if !std::mem::replace(&mut self.made.lock().has_said_loss, true) {
            say(&format!("{text}; `calltape info` lists all that is left out"));
        }
        self.add(Note::of_loss(lack, text));
    }

    pub fn release(&self) {
        self.made.lock().texts = HashSet::new();
    }
}
