//! Writes the steps of JDBC as Java. Each row has a serial as its key, so the table tells which executions stayed.

use crate::model::Jdbc;
use crate::source::log;

const CONNECTION: &str = "Shared.CONNECTION.get()";
const INSERT: &str = "\"insert into stock values (?, ?)\"";
const NEW_KEY: &str = "int key = Shared.SERIALS.incrementAndGet();";

pub fn of(step: &Jdbc, serial: &str) -> String {
    let execute = |method: &str, rest: &str| log("execute", serial, &format!("\"{method}\", {rest}"));
    let prepared = |body: &str| {
        format!("try (PreparedStatement statement = {CONNECTION}.prepareStatement({INSERT})) {{\n{body}\n}}")
    };
    let bind = |note: &str| format!("statement.setInt(1, key);\nstatement.setString(2, {note});");
    let insert = |key: &str, note: &str| {
        let logged = execute("executeUpdate", &format!("{INSERT}, new Object[] {{key}}, bound"));
        prepared(&format!("{key}\nString bound = {note};\n{}\n{logged};\nstatement.executeUpdate();", bind("bound")))
    };
    // JDBC lets no program use a savepoint after it has gone back to an earlier one, or released that.
    let with_savepoint = |number: u32, method: &str, kept: u32| {
        format!(
            "if (!Shared.SAVEPOINTS.isEmpty()) {{
            int index = Math.max(0, Shared.SAVEPOINTS.size() - 1 - {number});
            {CONNECTION}.{method}(Shared.SAVEPOINTS.get(index));
            Shared.SAVEPOINTS.subList(index + {kept}, Shared.SAVEPOINTS.size()).clear();
            }}"
        )
    };
    let body = match step {
        Jdbc::Insert(note) => insert(NEW_KEY, note),
        Jdbc::InsertDuplicate => insert("int key = 0;", "\"again\""),
        Jdbc::InsertLiteral => format!(
            "{NEW_KEY}\nString sql = \"insert into stock (id) values (\" + key + \")\";\n{};
            {CONNECTION}.createStatement().execute(sql);",
            execute("execute", "sql, new Object[] {key}")
        ),
        Jdbc::Misspelt => format!(
            "String sql = \"insert into stork values (?, ?)\";\n{};\n{CONNECTION}.prepareStatement(sql);",
            execute("prepareStatement", "sql, new Object[0]")
        ),
        Jdbc::Batch { cleared, entries } => prepared(&format!(
            "Object[] keys = new Object[{entries}];
            for (int entry = -{cleared}; entry < {entries}; entry++) {{
            {NEW_KEY}\n{}\nstatement.addBatch();
            if (entry >= 0) keys[entry] = key; else if (entry == -1) statement.clearBatch();
            }}
            if (keys.length > 0) {};
            statement.executeBatch();",
            bind("\"batched\""),
            execute("executeBatch", &format!("{INSERT}, keys, \"batched\""))
        )),
        Jdbc::AutoCommit(is_on) => format!("{CONNECTION}.setAutoCommit({is_on});"),
        Jdbc::Commit => format!("{CONNECTION}.commit();"),
        Jdbc::Rollback => format!("{CONNECTION}.rollback();"),
        Jdbc::SetSavepoint => format!("Shared.SAVEPOINTS.add({CONNECTION}.setSavepoint());"),
        Jdbc::RollbackTo(number) => with_savepoint(*number, "rollback", 1),
        Jdbc::Release(number) => with_savepoint(*number, "releaseSavepoint", 0),
    };
    let is_execution = matches!(
        step,
        Jdbc::Insert(_) | Jdbc::InsertDuplicate | Jdbc::InsertLiteral | Jdbc::Misspelt | Jdbc::Batch { .. }
    );
    let refused = log("refused", serial, &format!("refusal, {is_execution}"));
    format!("try {{\n{body}\n}} catch (SQLException refusal) {{\n{refused};\n}}")
}
