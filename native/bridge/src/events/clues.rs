//! What one of a call's arguments, or the statement that it is made on, says of its other values.

use calltape_secrets::{Clue, Naming, Outcome, Reading, Secrecy};

use super::Thread;
use crate::catalog::{CallPlan, POSITIONS};
use crate::read::Operand;

impl<'a> Thread<'a, '_> {
    /// Of those after the first, by what that says.
    pub(super) fn secrecy_of_arguments(&self, plan: &CallPlan, operands: &[Operand<'a>; POSITIONS]) -> Secrecy {
        let is_secret = |number| self.context.statements.is_secret(operands[0].key(), number);
        let by_key = || self.values.secrecy_under(operands[1], 1);
        match plan.clue {
            Clue::BindByName if self.values.number_of_parameter(operands[1], 1).is_some_and(is_secret) => {
                Secrecy::Whole
            }
            Clue::Column { has_label: true, .. } if by_key() != Secrecy::None => by_key(),
            Clue::Column { .. } | Clue::Contents => match self.asked_of_columns(plan, operands) {
                Some(Outcome::Value(Reading::Secret)) => Secrecy::Whole,
                _ => Secrecy::None,
            },
            Clue::Key { .. } | Clue::BindByName => by_key(),
            Clue::Bind if is_secret(operands[1].bits() as u32) => Secrecy::Whole,
            _ => Secrecy::None,
        }
    }

    /// Nothing unless the call reads what may be a secret's column, or will tell whether a column is one.
    pub(super) fn asked_of_columns(&self, plan: &CallPlan, operands: &[Operand<'a>; POSITIONS]) -> Option<Outcome> {
        let first = || self.naming(operands[1], 1);
        plan.clue.asks_of_columns().then(|| self.context.statements.asking(plan.clue, operands[0].key(), first))?
    }

    /// What has to be kept in mind until a call of JDBC's ends. It takes the numbers of its SQL's secret parameters.
    pub(super) fn outcome_by_clue(
        &self,
        plan: &CallPlan,
        operands: &[Operand<'a>; POSITIONS],
        parameters: Vec<u32>,
    ) -> Option<Outcome> {
        let (statements, columns) = (&self.context.statements, || self.values.secret_columns(operands[1], 1));
        match plan.clue {
            Clue::Prepare => statements.preparing(parameters, columns()),
            Clue::Execute { has_sql } => statements.executing(operands[0].key(), has_sql.then(columns).as_deref()),
            _ => self.asked_of_columns(plan, operands),
        }
    }

    /// For such a call's result. Returns whether that must stay veiled.
    pub(super) fn learn_from_outcome(&self, outcome: &Outcome, result: Operand<'a>) -> bool {
        let object = result.identity().map(|_| result.key());
        self.context.statements.returned(outcome, object, || self.naming(result, 0));
        match *outcome {
            Outcome::Value(reading) => return self.learn_from_column(reading, result),
            Outcome::Label { .. } | Outcome::Number { .. } => {
                let (reader, is_secret) = (self.values.reader, |it| self.context.statements.is_secret_by_now(it));
                let texts = self.context.unnamed_texts.take(reader.env, is_secret);
                texts.into_iter().filter_map(|it| reader.describe(Some(it))).for_each(|it| self.values.remember(it));
            }
            _ => {}
        }
        false
    }

    fn learn_from_column(&self, reading: Reading, value: Operand<'a>) -> bool {
        let (in_stream, is_text) = (self.values.contents_of_stream(value), self.values.is_text_or_array(value));
        in_stream.iter().for_each(|_| self.context.statements.note_stream());
        if reading == Reading::Secret {
            in_stream.into_iter().for_each(|contents| self.values.remember(contents));
            return false;
        }
        if let Some(text) = in_stream.or(is_text.then_some(value)).and_then(Operand::object) {
            self.context.unnamed_texts.add(self.values.reader.env, reading, text);
        }
        is_text
    }

    fn naming(&self, value: Operand<'a>, position: usize) -> Option<Naming> {
        if value.object().is_none() {
            return Some(Naming::by_number(value.bits() as u32));
        }
        let column = self.values.column_of_label(value, position)?;
        Some(Naming { column, is_secret: self.values.secrecy_under(value, position) != Secrecy::None })
    }
}
