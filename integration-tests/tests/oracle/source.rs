//! Writes a program as Java, with a line for the log beside each thing that it does. [`crate::log`] reads those lines.
//!
//! A *ticket* is the index of an entry in the log. A rethrow or a wrapper names the throw that it goes back to by one.

use crate::model::{Awaiting, Body, Exception, Expression, Kind, Method, Program, Reaction, Statement, Type};
use crate::source_jdbc;

const NEXT: &str = "Shared.SERIALS.incrementAndGet()";
/// After so many calls, a run makes no more that could branch out.
const FUEL: &str = "Shared.SERIALS.get() < 120";
const HERE: &str = "new Throwable().getStackTrace()[0]";
const TICKET: &str = "Shared.LOG.size()";

/// An expression that adds an entry, and is true.
pub fn log(what: &str, serial: &str, rest: &str) -> String {
    format!("Shared.LOG.add(new Object[] {{\"{what}\", {serial}, {rest}}})")
}

fn java_type(kind: Option<Kind>) -> &'static str {
    match kind {
        None => "void",
        Some(Kind::Int) => "int",
        Some(Kind::Text | Kind::Secret) => "String",
        Some(Kind::List) => "ArrayList<String>",
        Some(Kind::Object) => "Object",
    }
}

fn enter(serial: &str, this: &str, parameters: &[&str]) -> String {
    let arguments: String = [serial].iter().chain(parameters).map(|name| format!(", \"{name}\", {name}")).collect();
    log("enter", serial, &format!("{HERE}, {this}{arguments}"))
}

struct Source<'a> {
    program: &'a Program,
    text: String,
    indent: usize,
    /// The variable with the serial of the call that is being written.
    serial: String,
    variables: u32,
}

pub fn of(program: &Program) -> String {
    let mut source = Source { program, text: String::new(), indent: 0, serial: "n".to_owned(), variables: 0 };
    source.lines(&format!("package {};", program.package));
    for import in ["java.sql.*", "java.util.ArrayList", "java.util.Arrays", "java.util.concurrent.*", "oracle.Shared"] {
        source.lines(&format!("import {import};"));
    }
    source.main();
    source.failure();
    program.types.iter().for_each(|it| source.declare(it));
    source.text
}

impl Source<'_> {
    fn lines(&mut self, lines: &str) {
        for line in lines.lines().map(str::trim) {
            self.indent -= usize::from(line.starts_with('}'));
            self.text += &format!("{}{line}\n", "  ".repeat(self.indent));
            self.indent += usize::from(line.ends_with('{'));
        }
    }

    fn log(&mut self, what: &str, rest: &str) {
        self.lines(&(log(what, &self.serial, rest) + ";"));
    }

    fn variable(&mut self, name: &str) -> String {
        self.variables += 1;
        format!("{name}{}", self.variables)
    }

    fn main(&mut self) {
        let program = self.program;
        let types: String = program.types.iter().map(|it| format!(", {}.class", it.name)).collect();
        self.lines(&format!(
            "public class Main implements dev.calltape.Calltape.Block {{
            public static final Class<?>[] TYPES = {{Main.class, Failure.class{types}}};
            static final RuntimeException FULL = new IllegalStateException(\"full\");
            static final RuntimeException CLOSED = new IllegalArgumentException(\"closed\");"
        ));
        program.classes().for_each(|it| self.lines(&format!("public static {0} the{0};", program.types[it].name)));
        self.lines("public void run() throws Exception {\nint n = 0;");
        self.log("enter", &format!("{HERE}, this"));
        self.body(&program.main, "");
        self.lines("static void raise(int n, RuntimeException exception, int ticket) {");
        self.lines(&(enter("n", "null", &["exception", "ticket"]) + ";"));
        self.log("rethrow", "exception, ticket");
        self.lines("throw exception;\n}\n}");
    }

    fn failure(&mut self) {
        self.lines("class Failure extends RuntimeException {\nFailure(int n, String message, Throwable cause) {");
        self.lines(&format!("super(message, cause);\n{};", enter("n", "null", &["message", "cause"])));
        self.body(&Body::default(), "this");
        self.lines("}");
    }

    fn declare(&mut self, it: &Type) {
        let names = |word: &str, indices: &[usize]| {
            let names: Vec<_> = indices.iter().map(|&index| self.program.types[index].name).collect();
            if names.is_empty() { String::new() } else { format!(" {word} {}", names.join(", ")) }
        };
        let (word, relation) = if it.is_interface { ("interface", "extends") } else { ("class", "implements") };
        let supertypes = names("extends", it.parent.as_slice()) + &names(relation, &it.interfaces);
        self.lines(&format!("{word} {}{supertypes} {{", it.name));
        for field in &it.fields {
            let modifier = if field.is_static { "static " } else { "" };
            self.lines(&format!("public {modifier}{} {};", java_type(Some(field.slot.kind)), field.slot.name));
        }
        if !it.is_interface {
            // Nothing may stand before `super`, so the entry is logged within its argument.
            let enter = enter("n", "null", &[]);
            let first = if it.parent.is_some() { format!("super({enter} ? {NEXT} : 0)") } else { enter };
            self.lines(&format!("{}(int n) {{\n{first};", it.name));
            self.body(&it.constructor, "this");
        }
        it.methods.iter().for_each(|method| self.method(method, it.is_interface));
        self.lines("}");
    }

    fn method(&mut self, method: &Method, is_of_interface: bool) {
        let signature = &self.program.signatures[method.rank];
        let parameters = signature.parameters.iter().map(|it| format!(", {} {}", java_type(Some(it.kind)), it.name));
        let head =
            format!("{} {}(int n{})", java_type(signature.result), signature.name, parameters.collect::<String>());
        let Some(body) = &method.body else { return self.lines(&format!("{head};")) };
        let (modifier, this) = match (is_of_interface, signature.is_static) {
            (true, _) => ("default", "this"),
            (_, true) => ("public static", "null"),
            _ => ("public", "this"),
        };
        let names: Vec<_> = signature.parameters.iter().map(|it| it.name).collect();
        self.lines(&format!("{modifier} {head} {{\n{};", enter("n", this, &names)));
        self.statements(&body.statements);
        match &body.result {
            Some(result) => {
                self.lines(&format!("{} result = {result};", java_type(signature.result)));
                self.log("return", "result");
                self.lines("return result;\n}");
            }
            None => self.body(&Body::default(), ""),
        }
    }

    /// Of a method without `return`.
    fn body(&mut self, body: &Body, result: &str) {
        self.statements(&body.statements);
        self.log("return", result);
        self.lines("}");
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|it| self.statement(it));
    }

    fn block(&mut self, head: &str, statements: &[Statement]) {
        self.lines(&format!("{head} {{"));
        self.statements(statements);
        self.lines("}");
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Call { target, rank, arguments, variable } => {
                let signature = &self.program.signatures[*rank];
                let arguments: String = arguments.iter().map(|it| format!(", {it}")).collect();
                let call = format!("{target}.{}({NEXT}{arguments})", signature.name);
                let (class, default) =
                    (java_type(signature.result), if signature.result == Some(Kind::Int) { "0" } else { "null" });
                self.lines(&match signature.result {
                    Some(_) => format!("{class} {variable} = {FUEL} ? {call} : {default};"),
                    None => format!("if ({FUEL}) {call};"),
                });
            }
            Statement::New(class) => {
                self.write(None, "Main", (&format!("the{class}"), class), &format!("new {class}({NEXT})"))
            }
            Statement::Write { object, class, field, value } => {
                self.write(object.as_ref(), class, (field.name, java_type(Some(field.kind))), value)
            }
            Statement::If(condition, body) => self.block(&format!("if ({condition})"), body),
            Statement::Repeat(times, body) => {
                let round = self.variable("round");
                self.block(&format!("for (int {round} = 0; {round} < {times}; {round}++)"), body);
            }
            Statement::Throw(Exception::Reused(name)) => self.throw(&format!("Main.{name}"), "null"),
            Statement::Throw(Exception::New { class, message }) => self.throw(&new(class, message, "null"), "null"),
            Statement::Catch { body, class, handler, then } => self.catch(body, class, handler, *then),
            Statement::Finally(body, clean_up) => {
                self.block("try", body);
                self.lines("finally {");
                self.log("finally", "");
                self.statements(clean_up);
                self.log("resume", "");
                self.lines("}");
            }
            Statement::Task(body, awaiting) => self.task(body, *awaiting),
            Statement::Connect => self.lines("Shared.CONNECTION.set(DriverManager.getConnection(Shared.URL));"),
            Statement::Jdbc(step) => self.lines(&source_jdbc::of(step, &self.serial)),
            Statement::Noise => {
                self.lines("for (long i = 0, bits = 1; i < Shared.noise; i++) bits = Shared.churn(bits);")
            }
        }
    }

    fn write(&mut self, object: Option<&Expression>, class: &str, (field, java_type): (&str, &str), value: &str) {
        let variable = self.variable("value");
        self.lines(&format!("{java_type} {variable} = {value};"));
        self.lines(&format!("{}.{field} = {variable};", object.map_or(class, String::as_str)));
        let (object, package) = (object.map_or("null", String::as_str), &self.program.package);
        self.log("write", &format!("{object}, \"{package}.{class}\", \"{field}\", {variable}"));
    }

    fn throw(&mut self, exception: &str, ticket_of_cause: &str) {
        let variable = self.variable("thrown");
        self.lines(&format!("RuntimeException {variable} = {exception};"));
        self.log("throw", &format!("{variable}, {ticket_of_cause}"));
        self.lines(&format!("if (true) throw {variable};"));
    }

    /// Returns the variable with its ticket.
    fn log_catch(&mut self, exception: &str) -> String {
        let ticket = self.variable("ticket");
        self.lines(&format!("int {ticket} = {TICKET};"));
        self.log("catch", &format!("{exception}, \"{exception}\""));
        ticket
    }

    fn rethrow(&mut self, exception: &str, ticket: &str) {
        self.log("rethrow", &format!("{exception}, {ticket}"));
        self.lines(&format!("if (true) throw {exception};"));
    }

    fn catch(&mut self, body: &[Statement], class: &str, handler: &[Statement], then: Reaction) {
        let caught = self.variable("caught");
        self.block("try", body);
        self.lines(&format!("catch ({class} {caught}) {{"));
        let ticket = self.log_catch(&caught);
        self.statements(handler);
        match then {
            Reaction::Swallow => {}
            Reaction::Rethrow => self.rethrow(&caught, &ticket),
            Reaction::RethrowByHelper => self.lines(&format!("Main.raise({NEXT}, {caught}, {ticket});")),
            Reaction::Wrap(class) => self.throw(&new(class, "\"wrapped\"", &caught), &ticket),
        }
        self.lines("}");
    }

    /// The caller logs nothing until the task is over, so the log has one order.
    fn task(&mut self, body: &[Statement], awaiting: Awaiting) {
        let [serial, task, future, caught, ticket] =
            ["n", "task", "future", "caught", "ticket"].map(|it| self.variable(it));
        self.lines(&format!("int {serial} = {NEXT};\nRunnable {task} = () -> {{\n{};", enter(&serial, "null", &[])));
        let outer = std::mem::replace(&mut self.serial, serial);
        self.statements(body);
        self.log("return", "");
        self.serial = outer;
        self.lines("};");
        let (wait, wrapper) = match awaiting {
            Awaiting::Inline => {
                self.lines(&format!("new FutureTask<Void>({task}, null).run();"));
                return self.log("ended", "\"caught_unseen\"");
            }
            Awaiting::Forget => {
                self.lines(&format!("Future<?> {future} = Shared.pool.submit({task});"));
                self.lines(&format!(
                    "while (!{future}.isDone()) java.util.concurrent.locks.LockSupport.parkNanos(20_000);"
                ));
                return self.log("ended", "\"unread\"");
            }
            Awaiting::Join => {
                (format!("CompletableFuture.runAsync({task}, Shared.pool).join()"), "CompletionException")
            }
            Awaiting::Get | Awaiting::Unwrap => (format!("Shared.pool.submit({task}).get()"), "ExecutionException"),
        };
        self.lines(&format!("try {{\n{wait};\n}} catch ({wrapper} {caught}) {{\nint {ticket} = {TICKET};"));
        self.log("ended", "\"unread\"");
        self.log("throw", &format!("{caught}, {ticket}"));
        self.log_catch(&caught);
        if awaiting == Awaiting::Unwrap {
            self.rethrow(&format!("(RuntimeException) {caught}.getCause()"), &ticket);
        }
        if awaiting != Awaiting::Join {
            self.lines(&format!("}} catch (InterruptedException {caught}) {{\nthrow new AssertionError({caught});"));
        }
        self.lines("}");
    }
}

fn new(class: &str, message: &str, cause: &str) -> Expression {
    let serial = if class == "Failure" { format!("{NEXT}, ") } else { String::new() };
    format!("new {class}({serial}{message}, {cause})")
}
