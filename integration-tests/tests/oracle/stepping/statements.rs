//! Makes a method's body. Each statement can complete normally, so that `javac` finds nothing unreachable.

use fastrand::Rng;

use super::expressions::{Local, Loop, Scope, TEXTS, Type};
use crate::generator::{one_in, pick};

/// Roughly how many statements a call may run. Stepping is slow.
const WORK: u32 = 220;
const DEEPEST: u32 = 4;
const CAUGHT: [&str; 4] = [
    "RuntimeException",
    "ArithmeticException",
    "IllegalStateException",
    "NullPointerException | IndexOutOfBoundsException | IllegalArgumentException",
];

/// A method that takes an `int` and a `String`.
#[derive(Clone)]
pub struct Method {
    pub name: String,
    pub result: Type,
    pub body: String,
    pub work: u32,
}

pub fn method(rng: &mut Rng, name: String, callees: &[Method]) -> Method {
    let parameter = |name: &str, of_type| Local { name: name.to_owned(), of_type, is_assignable: true };
    let locals = vec![parameter("number", Type::Int), parameter("text", Type::Text)];
    let (scope, result) = (Scope { rng: rng.fork(), locals, loops: Vec::new() }, pick(rng, &Type::ALL));
    let mut writer =
        Writer { scope, callees, result, has_cells: rng.bool(), yields: false, names: 0, depth: 0, work: 0 };
    let cells = if writer.has_cells { "long[] cells = new long[3];\n" } else { "" };
    let statements: String = (0..rng.u32(3..7)).map(|_| writer.statement()).collect();
    let body = format!("{cells}{statements}return {};\n", writer.scope.value(result));
    Method { name, result, body, work: writer.work }
}

struct Writer<'a> {
    scope: Scope,
    callees: &'a [Method],
    result: Type,
    has_cells: bool,
    /// Within a switch expression, which no other jump may leave.
    yields: bool,
    names: u32,
    depth: u32,
    work: u32,
}

impl Writer<'_> {
    fn statement(&mut self) -> String {
        self.work += self.scope.passes();
        let is_simple = self.depth >= DEEPEST || self.work > WORK || self.scope.rng.u32(..6) < self.depth + 1;
        let statement = match (is_simple, self.scope.rng.u32(..12)) {
            (true, 0..=2) => self.declaration(),
            (true, 3..=6) => self.assignment(),
            (true, 7) => self.element_store(),
            (true, 8) => self.call(),
            (true, _) => self.way_out(),
            (false, 0..=3) => self.repetition(),
            (false, 4 | 5) => self.choice(),
            (false, 6) => self.switch(),
            (false, 7) if self.scope.rng.bool() => self.switch(),
            (false, 7) => self.switch_expression(),
            (false, 8..=10) => self.attempt(),
            // There javac 17 writes code that the JVM does not verify.
            (false, _) if self.yields => self.choice(),
            (false, _) => format!("synchronized (Main.class) {{\n{}}}\n", self.block()),
        };
        if one_in(&mut self.scope.rng, 12) { statement.trim_end().replace('\n', " ") + "\n" } else { statement }
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Its locals end with it, so that later ones reuse their slots.
    fn block(&mut self) -> String {
        let (locals, most) = (self.scope.locals.len(), if self.work > WORK { 1 } else { 3 });
        self.depth += 1;
        let block = (0..self.scope.rng.u32(1..=most)).map(|_| self.statement()).collect();
        self.depth -= 1;
        self.scope.locals.truncate(locals);
        block
    }

    /// In a loop it would mostly end the first pass, so there it jumps less.
    fn block_that_may_jump(&mut self) -> String {
        let odds = if self.scope.loops.is_empty() { 5 } else { 10 };
        self.block() + &if one_in(&mut self.scope.rng, odds) { self.jump() } else { String::new() }
    }

    /// It is taken now and then.
    fn way_out(&mut self) -> String {
        match self.scope.rng.u32(..5) {
            0 | 1 => format!("number += {};\n", self.scope.risk()),
            _ => format!("if ({} == 0) {{\n{}}}\n", self.scope.trigger(), self.jump()),
        }
    }

    fn jump(&mut self) -> String {
        if self.yields {
            return format!("yield {};\n", self.scope.value(Type::Int));
        }
        match (self.scope.rng.choice(self.scope.loops.clone()), self.scope.rng.u32(..10)) {
            (Some(_), 0) => "break;\n".to_owned(),
            (Some(_), 1) => "continue;\n".to_owned(),
            (Some(Loop { label, .. }), 2 | 3) => format!("break {label};\n"),
            (Some(Loop { label, .. }), 4) => format!("continue {label};\n"),
            (_, 5) => "throw new IllegalStateException();\n".to_owned(),
            _ => format!("return {};\n", self.scope.value(self.result)),
        }
    }

    fn declare(&mut self, name: &str, of_type: Type, is_assignable: bool) {
        self.scope.locals.push(Local { name: name.to_owned(), of_type, is_assignable });
    }

    fn declaration(&mut self) -> String {
        let (name, of_type) = (self.name("v"), pick(&mut self.scope.rng, &Type::ALL));
        let (value, other) = (self.scope.value(of_type), self.scope.value(of_type));
        let rest = match self.scope.rng.u32(..8) {
            0 => format!(";\nif ({})\n{name} = {value};\nelse\n{name} = {other};", self.scope.value(Type::Boolean)),
            1 => format!(
                ";\ntry {{\nnumber = {};\n{name} = {value};\n}} \
                 catch (RuntimeException e{name}) {{\n{name} = {other};\n}}",
                self.scope.risk()
            ),
            _ => format!(" = {value};"),
        };
        self.declare(&name, of_type, true);
        format!("{} {name}{rest}\n", of_type.name())
    }

    fn assignment(&mut self) -> String {
        let Local { name, of_type, .. } = self.scope.local(|local| local.is_assignable).expect("a parameter");
        match (of_type, self.scope.rng.u32(..4)) {
            (Type::Int | Type::Long | Type::Double, 0) => format!("{name}--;\n"),
            (Type::Int | Type::Long | Type::Double, 1) => format!("{name} += {};\n", self.scope.value(of_type)),
            _ => format!("{name} = {};\n", self.scope.value(of_type)),
        }
    }

    fn element_store(&mut self) -> String {
        if !self.has_cells {
            return self.assignment();
        }
        let index = match self.scope.rng.u32(..4) {
            0 => format!("{} == 0 ? 3 : 2", self.scope.trigger()),
            _ => format!("{} & 1", self.scope.value(Type::Int)),
        };
        format!("cells[{index}] {} {};\n", pick(&mut self.scope.rng, &["=", "+="]), self.scope.value(Type::Long))
    }

    fn call(&mut self) -> String {
        let passes = self.scope.passes();
        let Some(callee) = self.scope.rng.choice(self.callees).filter(|it| it.work * passes < WORK) else {
            return self.declaration();
        };
        self.work += callee.work * passes;
        let (name, number, text) = (self.name("v"), self.scope.value(Type::Int), self.scope.value(Type::Text));
        self.declare(&name, callee.result, true);
        format!("{} {name} = {}({number}, {text});\n", callee.result.name(), callee.name)
    }

    fn choice(&mut self) -> String {
        let (condition, then) = (self.scope.value(Type::Boolean), self.block_that_may_jump());
        let otherwise = if self.scope.rng.bool() { format!(" else {{\n{}}}", self.block()) } else { String::new() };
        format!("if ({condition}) {{\n{then}}}{otherwise}\n")
    }

    fn switch(&mut self) -> String {
        let (subject, cases) = match self.scope.rng.u32(..3) {
            0 => (format!("{} & 3", self.scope.value(Type::Int)), ["0", "1", "2"]),
            1 => (format!("({} & 3) * 1000", self.scope.value(Type::Int)), ["0", "1000", "3000"]),
            _ => (self.scope.value(Type::Text), [TEXTS[0], TEXTS[1], TEXTS[2]]),
        };
        let mut labels = cases.map(|case| format!("case {case}")).to_vec();
        labels.extend(self.scope.rng.bool().then(|| "default".to_owned()));
        self.scope.rng.shuffle(&mut labels);
        let last = labels.pop().expect("three cases");
        let arm = |label| match self.scope.rng.u32(..5) {
            0 => format!("{label}:\n"),
            1 | 2 => format!("{label}:\n{}", self.block_that_may_jump()),
            _ => format!("{label}:\n{}break;\n", self.block()),
        };
        let arms: String = labels.into_iter().map(arm).collect();
        format!("switch ({subject}) {{\n{arms}{last}:\n{}}}\n", self.block())
    }

    /// Its statements run while an operand waits on the stack.
    fn switch_expression(&mut self) -> String {
        let (subject, yielded) = (self.scope.value(Type::Int), std::mem::replace(&mut self.yields, true));
        let (value, block) = (self.scope.value(Type::Int), self.block() + &self.jump());
        self.yields = yielded;
        format!("number += switch ({subject} & 3) {{\ncase 0 -> {value};\ndefault -> {{\n{block}}}\n}};\n")
    }

    fn attempt(&mut self) -> String {
        let has_resource = self.scope.passes() < 30 && one_in(&mut self.scope.rng, 3);
        let resource = match has_resource {
            true => format!("(Resource {} = new Resource({})) ", self.name("resource"), self.scope.trigger()),
            false => String::new(),
        };
        let (block, risk) = (self.block(), self.scope.risk());
        let mut attempt = format!("try {resource}{{\n{block}number ^= {risk};\n}}");
        let catches = self.scope.rng.u32(..4) > 0;
        if catches {
            let (caught, name) = (pick(&mut self.scope.rng, &CAUGHT), self.name("e"));
            let handler = if one_in(&mut self.scope.rng, 5) { String::new() } else { self.block_that_may_jump() };
            attempt += &format!(" catch ({caught} {name}) {{\n{handler}}}");
        }
        if !(catches || has_resource) || one_in(&mut self.scope.rng, 3) {
            // Each way out gets a copy of it, so it must stay small.
            let depth = self.depth;
            self.depth = depth.max(DEEPEST - 2);
            attempt += &format!(" finally {{\n{}}}", self.block());
            self.depth = depth;
        }
        attempt + "\n"
    }

    fn repetition(&mut self) -> String {
        let lengths =
            [0, 1, 2, 3, 5, 9, 10, 11, 12, 15, 16, 18, 20].into_iter().filter(|it| it * self.scope.passes() < WORK);
        let length = self.scope.rng.choice(lengths.collect::<Vec<_>>()).unwrap_or(1);
        let (label, it, locals) = (self.name("loop"), self.name("i"), self.scope.locals.len());
        self.declare(&it, Type::Int, false);
        self.scope.loops.push(Loop { label: label.clone(), counter: it.clone(), length });
        let kind = self.scope.rng.u32(..7);
        let nests = self.depth < DEEPEST && self.work < WORK && one_in(&mut self.scope.rng, 4);
        self.depth += u32::from(nests);
        let inner = if nests { self.repetition() } else { String::new() };
        self.depth -= u32::from(nests);
        let way_out = if length > 12 && !one_in(&mut self.scope.rng, 4) { self.way_out() } else { String::new() };
        let mut parts = [inner, self.block(), way_out];
        self.scope.rng.shuffle(&mut parts);
        let (body, trigger) = (parts.concat(), self.scope.trigger());
        self.scope.loops.pop();
        self.scope.locals.truncate(locals);
        let numbers = (0..length).map(|it| it.to_string()).collect::<Vec<_>>().join(", ");
        let start = format!("int {it} = 0;\n{label}:");
        match kind {
            0 => format!("{start} while ({it}++ < {length}\n&& {trigger} != 0) {{\n{body}}}\n"),
            1 => format!("{start} do {{\n{body}}} while (++{it} < {length});\n"),
            2 => format!("{start} while (true) {{\nif (++{it} > {length}) break;\n{body}}}\n"),
            3 => format!("{label}: for (int {it} : new int[] {{{numbers}}}) {{\n{body}}}\n"),
            4 => format!("{label}: for (int {it} : java.util.Arrays.<Integer>asList({numbers})) {{\n{body}}}\n"),
            5 => format!("{label}: for (int {it} = 0;\n{it} < {length};\n{it}++) {{\n{body}}}\n"),
            _ => format!("{label}: for (int {it} = 0; {it} < {length}; {it}++) {{\n{body}}}\n"),
        }
    }
}
