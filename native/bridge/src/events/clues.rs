//! What one of a call's arguments, or the statement that it is made on, says of its other values.

use calltape_secrets::{Clue, Column, Secrecy};

use super::Thread;
use crate::catalog::{CallPlan, POSITIONS};
use crate::read::Operand;
use crate::threads::Enclosure;

impl<'a> Thread<'a, '_> {
    /// Of those after the first, by what that says.
    pub(super) fn secrecy_of_arguments(&self, plan: &CallPlan, operands: &[Operand<'a>; POSITIONS]) -> Secrecy {
        let is_secret = |number| self.context.statements.is_secret(operands[0].key(), number);
        match plan.clue {
            Clue::BindByName if self.values.number_of_parameter(operands[1], 1).is_some_and(is_secret) => {
                Secrecy::Whole
            }
            Clue::Column { .. } if self.selects_secret(plan, operands) => Secrecy::Whole,
            Clue::Key { .. } | Clue::BindByName | Clue::Column { has_label: true } => {
                self.values.secrecy_under(operands[1], 1)
            }
            Clue::Bind if is_secret(operands[1].bits() as u32) => Secrecy::Whole,
            _ => Secrecy::None,
        }
    }

    /// Whether it is the getter of a result set, for a column that holds secrets.
    pub(super) fn reads_secret(&self, plan: &CallPlan, operands: &[Operand<'a>; POSITIONS]) -> bool {
        matches!(plan.clue, Clue::Column { .. }) && self.secrecy_of_arguments(plan, operands) != Secrecy::None
    }

    fn selects_secret(&self, plan: &CallPlan, operands: &[Operand<'a>; POSITIONS]) -> bool {
        let statements = &self.context.statements;
        let column = || match plan.clue {
            Clue::Column { has_label: true } => self.values.column_of_label(operands[1], 1),
            _ => Some(Column::At(operands[1].bits() as u32)),
        };
        statements.select_any() && column().is_some_and(|it| statements.is_secret_column(operands[0].key(), it))
    }

    /// What has to be kept in mind until a call of JDBC's ends. It takes the numbers of its SQL's secret parameters.
    pub(super) fn enclosure_by_clue(
        &self,
        plan: &CallPlan,
        operands: &[Operand<'a>; POSITIONS],
        parameters: Vec<u32>,
    ) -> Option<Enclosure> {
        let (statements, columns) = (&self.context.statements, || self.values.secret_columns(operands[1], 1));
        let outcome = match plan.clue {
            Clue::Prepare => statements.preparing(parameters, columns()),
            Clue::Execute { has_sql } => statements.executing(operands[0].key(), has_sql.then(columns).as_deref()),
            _ => return self.reads_secret(plan, operands).then_some(Enclosure::SecretRead),
        };
        outcome.map(|outcome| Enclosure::Jdbc(Box::new(outcome)))
    }
}
