//! Hides the secrets that lie outside events: in the names of tests, in notes and options, and in activity.

use calltape_format::activity::{Activity, Field, FieldValue};
use calltape_format::definition::{Definitions, Note, NoteKind, Process, Span};
use calltape_format::value::Scalar;
use calltape_options::Options;
use calltape_secrets::{HIDDEN, Secrecy};

use super::texts::Hider;
use crate::tree::definitions::landmark::EVENT_CLASS;

impl Hider<'_> {
    /// The names of code stay, since answers depend on them.
    pub fn hide_in_definitions(&mut self, definitions: &mut Definitions) {
        let Definitions { process: Process { main_class, options, class_path, .. }, notes, .. } = definitions;
        notes.extend(options.iter_mut().filter_map(|setting| self.hide_in_option(setting)));
        notes.iter_mut().for_each(|note| self.hide_in_string(&mut note.text));
        class_path.iter_mut().chain([main_class]).for_each(|text| self.hide_items_in(text));
        for Span { id, name, within, class, method, cut_set_ups, .. } in definitions.spans.values_mut() {
            [id, name, within].into_iter().chain(cut_set_ups).for_each(|text| self.hide_in_string(text));
            [class, method].into_iter().for_each(|text| self.hide_items_in(text));
        }
        definitions.requests.iter_mut().for_each(|request| self.hide_items_in(&mut request.traceparent));
        definitions.served.values_mut().for_each(|served| self.hide_in_string(&mut served.path));
        let events = definitions.methods.values_mut().filter(|method| method.class == EVENT_CLASS);
        events.for_each(|event| self.hide_in_string(&mut event.name));
    }

    pub fn hide_in_activity(&mut self, Activity { thread_name, fields, .. }: &mut Activity) {
        self.hide_in_string(thread_name);
        for Field { name, value } in fields {
            let secrecy = self.judge(|names| names.of(name));
            let is_gone = match value {
                Some(FieldValue::Text(text)) if secrecy != Secrecy::None => {
                    self.remember(&text.encode_utf16().collect::<Vec<_>>(), Secrecy::Whole);
                    true
                }
                Some(FieldValue::Text(text)) => {
                    self.hide_in_string(text);
                    false
                }
                Some(FieldValue::Integer(number)) => self.is_secret_scalar(Scalar::Long(*number), secrecy),
                Some(FieldValue::Real(number)) => self.is_secret_scalar(Scalar::Double(*number), secrecy),
                _ => false,
            };
            if is_gone {
                *value = Some(FieldValue::Text(HIDDEN.to_owned()));
            }
        }
    }

    /// Readers tell gaps from the options, so one that they can no longer read leaves a note.
    fn hide_in_option(&mut self, setting: &mut String) -> Option<Note> {
        let value_start = setting.find('=').map_or(0, |sign| sign + 1);
        let mut value = setting.split_off(value_start);
        let name = setting.trim_end_matches('=').to_owned();
        let is_readable = |value: &str| Options::of_settings([(name.as_str(), value)]).1.is_empty();
        let was_readable = is_readable(&value);
        self.hide_in_string(&mut value);
        setting.push_str(&value);
        let may_leave_out = !["redact", "methods"].contains(&name.as_str());
        (may_leave_out && was_readable && !is_readable(&value)).then(|| {
            Note::new(NoteKind::Loss, format!("the option {name} is redacted, so what it left out is not known"))
        })
    }
}
