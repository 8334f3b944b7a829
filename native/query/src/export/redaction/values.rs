//! Hides the secrets of a value, given what its name says of it.

use calltape_format::definition::{Definitions, Type};
use calltape_format::value::{Object, Scalar, Shape, Size, Text, Value};
use calltape_secrets::{Secrecy, SecretParameters, is_wrapper, name_and_value, parameter_number};

use super::items::integer;
use super::texts::Hider;

const REDACTED: Value = Value::Scalar(Scalar::Redacted);
const OBJECTS: &str = "java.lang.Object[]";

impl Hider<'_> {
    pub fn hide(&mut self, value: &mut Value, secrecy: Secrecy, definitions: &Definitions) {
        let is_gone = match value {
            Value::Scalar(scalar) => self.is_secret_scalar(*scalar, secrecy),
            Value::Text(text) => self.hide_text(text, secrecy),
            Value::Bytes(bytes) => self.hide_bytes(bytes, false, secrecy),
            Value::Object(object) => self.hide_object(object, secrecy, definitions),
            Value::Unknown => false,
        };
        if is_gone {
            *value = REDACTED;
        }
    }

    /// In the array, list or map that has a statement's or a template's values, or in a batch of those.
    pub fn hide_parameters(&mut self, values: &mut Value, secrets: &SecretParameters, definitions: &Definitions) {
        let Value::Object(object) = values else { return };
        let is_array = |it: &Object| definitions.types.get(&it.reference.type_id).is_some_and(|it| it.name == OBJECTS);
        let is_list = !is_array(object);
        let is_row = |row: &Object| is_list && is_array(row) || secrets.have_names() && row.shape == Shape::ENTRIES;
        match (object.shape, object.parts.as_mut_slice()) {
            (Shape::ENTRIES, entries) => {
                for [name, value] in entries.as_chunks_mut().0 {
                    let number = if let Value::Text(name) = name { Some(parameter_number(&name.units)) } else { None };
                    self.hide(value, number.map_or(Secrecy::Whole, |it| secrets.of_number(it)), definitions);
                }
            }
            (_, rows) if rows.iter().all(|row| matches!(row, Value::Object(row) if is_row(row))) => {
                rows.iter_mut().for_each(|row| self.hide_parameters(row, secrets, definitions));
            }
            (_, items) => (1..).zip(items).for_each(|(at, item)| self.hide(item, secrets.of_number(at), definitions)),
        }
    }

    /// Of what goes with a string or an enum's constant.
    pub fn under_key(&mut self, key: &Value) -> Secrecy {
        match key {
            Value::Text(key) => self.judge(|names| names.of_key(&key.units)),
            Value::Object(Object { shape: Shape::ENUM, parts, .. }) => {
                parts.first().map_or(Secrecy::None, |name| self.under_key(name))
            }
            _ => Secrecy::None,
        }
    }

    pub fn is_secret_scalar(&mut self, scalar: Scalar, secrecy: Secrecy) -> bool {
        let whole = integer(scalar);
        if whole.is_none() && !matches!(scalar, Scalar::Float(_) | Scalar::Double(_)) {
            return matches!(scalar, Scalar::Char(_)) && secrecy != Secrecy::None;
        }
        if let Some(number) = whole.filter(|_| secrecy.hides_numbers()) {
            self.remember(number.to_string().as_bytes(), secrecy);
        }
        self.items.has_number(scalar) || secrecy.hides_numbers() || whole.is_some_and(|it| self.echoes.has_number(it))
    }

    /// Returns whether nothing of it may stay, as do the next two.
    fn hide_text(&mut self, text: &mut Text, secrecy: Secrecy) -> bool {
        let lacking = text.length.saturating_sub(text.units.len() as u64);
        if secrecy != Secrecy::None {
            self.remember(&text.units, secrecy);
        }
        self.hide_in_units(&mut text.units, lacking > 0);
        text.length = lacking.saturating_add(text.units.len() as u64);
        secrecy != Secrecy::None
    }

    fn hide_bytes(&mut self, bytes: &mut Vec<u8>, is_cut: bool, secrecy: Secrecy) -> bool {
        // A buffer that has been wiped is no secret.
        if secrecy != Secrecy::None && bytes.iter().any(|&byte| byte != 0) {
            self.remember(bytes, secrecy);
        }
        self.hide_in_units(bytes, is_cut);
        secrecy != Secrecy::None
    }

    fn hide_object(&mut self, object: &mut Object, secrecy: Secrecy, definitions: &Definitions) -> bool {
        let class = definitions.types.get(&object.reference.type_id);
        match (object.shape, object.parts.as_mut_slice()) {
            (Shape::CLASS, _) => {}
            (Shape::ENUM, [Value::Text(name)]) => {
                let lacking = name.length.saturating_sub(name.units.len() as u64);
                self.hide_items_in_units(&mut name.units);
                name.length = lacking.saturating_add(name.units.len() as u64);
            }
            (Shape::BOXED, [Value::Scalar(scalar)]) => return self.is_secret_scalar(*scalar, secrecy),
            (Shape::LITERAL | Shape::PRINTED, [Value::Text(text)]) => return self.hide_text(text, secrecy),
            (Shape::ITEMS, [Value::Text(text)]) if class.is_some_and(|it| it.name == "char[]") => {
                let is_gone = self.hide_text(text, secrecy);
                object.size = Size::Exactly(text.length);
                return is_gone;
            }
            (Shape::ITEMS, [Value::Bytes(bytes)]) => {
                let (Size::Exactly(size) | Size::AtLeast(size)) = &mut object.size;
                let lacking = size.saturating_sub(bytes.len() as u64);
                let is_gone = self.hide_bytes(bytes, lacking > 0, secrecy);
                *size = lacking + bytes.len() as u64;
                return is_gone;
            }
            (Shape::FIELDS, fields) => match class {
                Some(class) => self.hide_fields(fields, class, secrecy, definitions),
                None => fields.iter_mut().for_each(|field| self.hide(field, secrecy, definitions)),
            },
            (Shape::EXCEPTION, [message, _thrown_at, _called_from, related @ ..]) => {
                related.iter_mut().chain([message]).for_each(|part| self.hide(part, Secrecy::None, definitions));
            }
            (Shape::ENTRIES, entries) | (Shape::HOLDER, entries @ [_, _]) => {
                for entry in entries.chunks_mut(2) {
                    let under_key = secrecy.max(self.under_key(&entry[0]));
                    entry.iter_mut().zip([secrecy, under_key]).for_each(|(part, it)| self.hide(part, it, definitions));
                }
            }
            (_, items) => {
                let mut announced = Secrecy::None;
                for item in items {
                    let next = self.after_item(item);
                    self.hide(item, secrecy.max(std::mem::replace(&mut announced, next)), definitions);
                }
            }
        }
        false
    }

    fn hide_fields(&mut self, fields: &mut [Value], class: &Type, secrecy: Secrecy, definitions: &Definitions) {
        let naming = name_and_value(class.field_names.iter().map(String::as_str).enumerate());
        let under_name = naming.and_then(|(name, _)| fields.get(name)).map_or(Secrecy::None, |it| self.under_key(it));
        for (index, field) in fields.iter_mut().enumerate() {
            let passed_on = match naming {
                Some((_, value)) if index == value => secrecy.max(under_name),
                None if secrecy != Secrecy::None && wraps_its_fields(class) => secrecy,
                _ => Secrecy::None,
            };
            let own = class.field_names.get(index).map(|name| self.judge(|names| names.of_member(&class.name, name)));
            self.hide(field, own.unwrap_or(secrecy).max(passed_on), definitions);
        }
    }

    /// Of what follows an item such as `--password`.
    fn after_item(&mut self, item: &Value) -> Secrecy {
        let Value::Text(text) = item else { return Secrecy::None };
        self.judge(|names| if names.announces(&text.units) { Secrecy::OfText } else { Secrecy::None })
    }
}

/// It extends a collection, or is a library's wrapper. The writes to such an object's fields are not watched.
fn wraps_its_fields(Type { name, field_names, unwatched_fields, .. }: &Type) -> bool {
    let is_of_library = unwatched_fields.len() == field_names.len();
    unwatched_fields.iter().any(|it| it == "super") || is_of_library && is_wrapper(name, field_names.len())
}
