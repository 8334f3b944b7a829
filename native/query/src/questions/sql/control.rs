//! What the text of a statement does to the transaction around it.

use crate::questions::jdbc::Savepoint;

/// The longest form that matters is `ROLLBACK TRANSACTION TO SAVEPOINT name`.
const WORDS: usize = 6;

#[derive(Debug, PartialEq)]
pub(super) enum Control {
    Begin,
    Commit,
    Rollback,
    SetSavepoint(Savepoint),
    ReleaseSavepoint(Savepoint),
    RollbackToSavepoint(Savepoint),
    /// Most databases commit before they change a schema.
    ChangeSchema,
    /// It steers the transaction, in a way that is not followed.
    Unclear,
}

impl Control {
    pub fn of(sql: &str) -> Option<Self> {
        let statements = sql.split(';').map(without_leading_comments).filter(|statement| !statement.is_empty());
        if statements.clone().nth(1).is_none() {
            return statements.filter_map(Self::of_one).next();
        }
        // Among several statements, `END` closes a block of a procedure.
        let controls = statements.filter(|it| !it.trim_end().eq_ignore_ascii_case("end")).filter_map(Self::of_one);
        controls
            .map(|it| if it == Control::ChangeSchema { it } else { Control::Unclear })
            .max_by_key(|it| *it == Control::Unclear)
    }

    fn of_one(statement: &str) -> Option<Self> {
        let words = statement.split(|it: char| it.is_whitespace() || it == '=').filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(WORDS).map(str::to_lowercase).collect();
        let words: Vec<_> =
            words.iter().map(String::as_str).filter(|word| !["work", "transaction", "tran"].contains(word)).collect();
        let named = |name: &str| Savepoint { object: None, name: Some(name.trim_matches(['"', '`']).to_owned()) };
        Some(match words.as_slice() {
            ["begin" | "start"]
            | ["begin" | "start", "isolation" | "read" | "deferred" | "immediate" | "exclusive", ..] => Control::Begin,
            ["commit" | "end"] => Control::Commit,
            ["rollback" | "abort"] => Control::Rollback,
            ["savepoint", name] => Control::SetSavepoint(named(name)),
            ["release", "savepoint", name] | ["release", name] => Control::ReleaseSavepoint(named(name)),
            ["rollback", "to", "savepoint", name] | ["rollback", "to", name] => {
                Control::RollbackToSavepoint(named(name))
            }
            ["commit" | "rollback", ..] | ["set", "autocommit" | "@@autocommit", ..] => Control::Unclear,
            ["create" | "alter" | "drop" | "truncate" | "rename" | "grant" | "revoke" | "comment" | "analyze", ..] => {
                Control::ChangeSchema
            }
            _ => return None,
        })
    }
}

fn without_leading_comments(mut sql: &str) -> &str {
    loop {
        sql = sql.trim_start();
        let end = if sql.starts_with("/*") {
            "*/"
        } else if sql.starts_with("--") {
            "\n"
        } else {
            return sql;
        };
        sql = sql.split_once(end).map_or("", |(_, rest)| rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_steers_only_by_its_first_words() {
        let cases = [
            ("/* tag */ START TRANSACTION READ ONLY;", Some(Control::Begin)),
            ("-- done\nCommit work", Some(Control::Commit)),
            ("begin; delete from t; commit", Some(Control::Unclear)),
            ("SET autocommit=0", Some(Control::Unclear)),
            ("delete from t; drop table t", Some(Control::ChangeSchema)),
            ("begin restock(?); end;", None),
            ("insert into log values ('begin; commit')", None),
        ];
        cases.into_iter().for_each(|(sql, control)| assert_eq!(Control::of(sql), control, "{sql}"));
    }
}
