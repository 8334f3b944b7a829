//! Hides the secrets within a text or a run of bytes.

use std::ops::Range;

use calltape_secrets::{Clue, Column, HIDDEN, Secrecy, SecretNames, SecretParameters, Secrets, Unit, merged, replaced};

use super::echoes::Echoes;
use super::items::Items;

pub(super) struct Hider<'a> {
    pub items: &'a mut Items,
    pub secrets: Secrets<'a>,
    pub echoes: &'a mut Echoes,
}

impl Hider<'_> {
    /// What a rule says under all the names.
    pub fn judge(&mut self, rule: impl Fn(&SecretNames) -> Secrecy) -> Secrecy {
        let secrecy = rule(self.secrets.names);
        if secrecy != Secrecy::None {
            self.items.credit(rule);
        }
        secrecy
    }

    pub fn remember<U: Unit>(&mut self, units: &[U], secrecy: Secrecy) {
        if !units.iter().map(|&unit| unit.into()).eq(HIDDEN.encode_utf16()) {
            self.secrets.remember(units, secrecy);
            if secrecy > Secrecy::Doubtful {
                self.echoes.remember_text(units);
            }
        }
    }

    pub fn parameters_of(&mut self, clue: Clue, text: &[u16]) -> SecretParameters {
        let parameters = self.secrets.parameters_of(clue, text);
        if !parameters.numbers.is_empty() {
            self.credit_names_in(text);
        }
        parameters
    }

    pub fn columns_of(&mut self, sql: &[u16]) -> Vec<Column> {
        let columns = self.secrets.columns_of(sql);
        if !columns.is_empty() {
            self.credit_names_in(sql);
        }
        columns
    }

    /// By all the rules. `is_cut` says that the text goes on.
    pub fn hide_in_units<U: Unit + PartialEq>(&mut self, units: &mut Vec<U>, is_cut: bool) {
        let mut found = self.secrets.within(units, is_cut).unwrap_or_default();
        for secret in &found {
            self.echoes.remember_text(units.get(secret.clone()).unwrap_or_default());
        }
        if !found.is_empty() {
            self.credit_names_in(units);
        }
        self.echoes.find(units, &mut found);
        self.items.find(units, is_cut, &mut found);
        replace(units, found);
    }

    pub fn hide_in_string(&mut self, text: &mut String) {
        as_units(text, |units| self.hide_in_units(units, false));
    }

    /// For a text that is no data, in which only what was asked for is hidden.
    pub fn hide_items_in_units(&mut self, units: &mut Vec<u16>) {
        let mut found = Vec::new();
        self.items.find(units, false, &mut found);
        replace(units, found);
    }

    pub fn hide_items_in(&mut self, text: &mut String) {
        as_units(text, |units| self.hide_items_in_units(units));
    }

    /// `PIN=1234` is a match of `pin`.
    fn credit_names_in<U: Unit>(&mut self, units: &[U]) {
        let bytes = U::narrowed(units);
        let words = bytes.split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte));
        self.items.credit(|names| words.clone().map(|word| names.of_key(word)).max().unwrap_or(Secrecy::None));
    }
}

fn as_units(text: &mut String, edit: impl FnOnce(&mut Vec<u16>)) {
    let mut units = text.encode_utf16().collect();
    edit(&mut units);
    *text = String::from_utf16_lossy(&units);
}

fn replace<U: Unit + PartialEq>(units: &mut Vec<U>, mut secrets: Vec<Range<usize>>) {
    if secrets.is_empty() {
        return;
    }
    // An item such as `act` must not break up a mark that is there already.
    let mark: Vec<_> = HIDDEN.bytes().map(U::from).collect();
    secrets.extend((0..units.len()).filter(|&at| units[at..].starts_with(&mark)).map(|at| at..at + mark.len()));
    *units = replaced(units, &merged(secrets));
}
