//! Turns a snapshot into a value of the tape. It cuts it to the limits and hides the secrets, so nothing that it leaves
//! out reaches a ring.

use calltape_format::ring::Draft;
use calltape_options::Options;
use calltape_secrets::{Clue, Column, Memory, Secrecy, SecretParameters, Secrets};

use crate::limits::{Level, Limits};
use crate::texts::Texts;
use crate::writing::{Identities, Writing};
use crate::{Description, Form, Slot, Value};

pub struct Encoder<'o> {
    limits: Limits,
    texts: Texts<'o>,
    /// Of a first snapshot.
    identities: Identities,
}

impl<'o> Encoder<'o> {
    pub fn new(options: &'o Options, memory: &'o Memory) -> Self {
        let identities = if options.identity { Identities::Obtainable } else { Identities::Final };
        Encoder { limits: Limits::of(options), texts: Texts(Secrets::new(&options.secrets, memory)), identities }
    }

    pub fn secrets(&self) -> Secrets<'o> {
        self.texts.0
    }

    /// Whether the snapshot has all that is recorded of the value. The probe does not know an argument's slot, so it
    /// may have cut SQL as short as any string.
    #[inline(always)]
    pub fn is_whole(&self, slot: Slot, value: Value<'_>) -> bool {
        match value.contents {
            Some(text) if slot == Slot::LongText && text.is(Form::Text) => {
                text.units().len() >= text.count().min(self.limits.copied_text_in(slot))
            }
            Some(_) => true,
            None => !slot.is_object() || !Description(value.bits).has_contents(),
        }
    }

    /// Adds one value to an event, or none for [`Slot::Void`]. A string without an identity stands for all equal ones.
    pub fn record(&self, draft: &mut Draft, slot: Slot, value: Value<'_>) {
        self.add(draft, slot, value, Identities::Final);
    }

    /// The same for a snapshot without the identities of its strings. It adds nothing if it needs one of those.
    #[inline(always)]
    pub fn try_without_identities(&self, draft: &mut Draft, slot: Slot, value: Value<'_>) -> Option<()> {
        self.add(draft, slot, value, self.identities)
    }

    /// The same, if `words` begin with all that is recorded of it.
    #[inline(never)]
    pub fn try_record(&self, draft: &mut Draft, slot: Slot, bits: i64, words: &[u64]) -> Option<()> {
        let value = Value::new(slot, bits, words);
        self.is_whole(slot, value).then(|| self.try_without_identities(draft, slot, value))?
    }

    /// Of the value under this key.
    pub fn secrecy_under(&self, key: Value<'_>) -> Secrecy {
        self.texts.secrecy_under(key)
    }

    /// Whether a key or a template is known not to hide the other arguments.
    pub fn is_plain_name(&self, name: Value<'_>) -> bool {
        self.texts.is_plain_name(name)
    }

    /// Of a statement or a template.
    pub fn secret_parameters(&self, clue: Clue, text: Value<'_>) -> SecretParameters {
        self.texts.secret_parameters(clue, text)
    }

    /// Of a statement's result.
    pub fn secret_columns(&self, sql: Value<'_>) -> Vec<Column> {
        self.texts.secret_columns(sql)
    }

    /// Adds a value without what it holds. A string is hidden, but not remembered: it may well be no secret.
    pub fn record_veiled(&self, draft: &mut Draft, slot: Slot, bits: i64) {
        self.record(draft, slot.hiding(Secrecy::OfText), Value { bits, contents: None });
    }

    /// Adds the array, list or map that has the values of secret parameters.
    pub fn record_parameters(&self, draft: &mut Draft, slot: Slot, values: Value<'_>, secrets: &SecretParameters) {
        let writing = self.writing(Identities::Final);
        draft.value(|out| writing.write_parameters(out, values, (slot.secrecy(), secrets), Level::TOP));
    }

    #[inline(always)]
    fn add(&self, draft: &mut Draft, slot: Slot, value: Value<'_>, identities: Identities) -> Option<()> {
        match value.contents {
            Some(_) => draft.try_value(|out| {
                let writing = self.writing(identities);
                writing.write(out, slot, value, Level::TOP);
                (writing.identities.get() != Identities::Wanted).then_some(())
            })?,
            None if slot == Slot::Void => {}
            None => draft.scalar(slot.scalar(value.bits)),
        }
        Some(())
    }

    #[inline(always)]
    fn writing(&self, identities: Identities) -> Writing<'_> {
        Writing { limits: &self.limits, texts: self.texts, identities: identities.into() }
    }
}
