//! Makes the statements of one method.

use fastrand::Rng;

use crate::generator::{NUMBERS, WORDS, one_in, pick};
use crate::model::{Awaiting, Body, Exception, Expression, Jdbc, Kind, Name, Program, Reaction, Statement};

const DEEPEST_BLOCK: u32 = 2;
const THROWN: [Name; 3] = ["IllegalStateException", "IllegalArgumentException", "Failure"];

pub struct Writer<'a> {
    rng: &'a mut Rng,
    program: &'a Program,
    has_database: bool,
    /// The type of `this`.
    this: Option<usize>,
    /// The first rank that it may call.
    callable: usize,
    variables: Vec<(String, Kind)>,
    declared: u32,
    depth: u32,
    /// `Main`'s fields are not all set yet.
    is_early: bool,
}

impl<'a> Writer<'a> {
    pub fn new(rng: &'a mut Rng, program: &'a Program, has_database: bool) -> Self {
        let variables = Vec::new();
        Writer {
            rng,
            program,
            has_database,
            this: None,
            callable: 0,
            variables,
            declared: 0,
            depth: 0,
            is_early: false,
        }
    }

    pub fn main(mut self) -> Body {
        let mut statements: Vec<_> = self.program.classes().map(|it| Statement::New(self.name(it))).collect();
        statements.extend(self.has_database.then_some(Statement::Connect));
        statements.extend((self.has_database && self.rng.bool()).then_some(Statement::Jdbc(Jdbc::AutoCommit(false))));
        for _ in 0..self.rng.u32(4..8) {
            let body = self.block();
            statements.push(Statement::Catch {
                body,
                class: "RuntimeException",
                handler: Vec::new(),
                then: Reaction::Swallow,
            });
        }
        // What escapes from here leaves the library no recording to ask.
        statements.extend(self.rng.bool().then(|| self.block()).into_iter().flatten());
        Body { statements, result: None }
    }

    pub fn constructor(mut self, class: usize) -> Body {
        (self.this, self.is_early) = (Some(class), true);
        Body { statements: (0..self.rng.u32(..3)).filter_map(|_| self.write()).collect(), result: None }
    }

    pub fn method(mut self, owner: usize, rank: usize) -> Body {
        let signature = &self.program.signatures[rank];
        (self.this, self.callable) = ((!signature.is_static).then_some(owner), rank + 1);
        self.variables = signature.parameters.iter().map(|it| (it.name.to_owned(), it.kind)).collect();
        let overrides = |parent| self.program.methods_of(parent).any(|it| it.rank == rank && it.body.is_some());
        let mut statements = Vec::new();
        if !signature.is_static && self.program.types[owner].parent.is_some_and(overrides) && self.rng.bool() {
            statements.push(self.call_of("super".to_owned(), rank));
        }
        statements.extend((0..self.rng.u32(1..4)).filter_map(|_| self.statement()));
        Body { statements, result: signature.result.map(|kind| self.expression(kind)) }
    }

    fn name(&self, index: usize) -> Name {
        self.program.types[index].name
    }

    fn block(&mut self) -> Vec<Statement> {
        let variables = self.variables.len();
        self.depth += 1;
        let statements = (0..self.rng.u32(1..4)).filter_map(|_| self.statement()).collect();
        self.depth -= 1;
        self.variables.truncate(variables);
        statements
    }

    fn statement(&mut self) -> Option<Statement> {
        if self.has_database && one_in(self.rng, 4) {
            return Some(Statement::Jdbc(self.jdbc()));
        }
        Some(match self.rng.u32(..if self.depth < DEEPEST_BLOCK { 27 } else { 18 }) {
            0..9 => self.call()?,
            9..13 => self.write()?,
            13..16 => self.throw(),
            16 => Statement::Noise,
            17 => {
                let class = self.class();
                Statement::New(self.name(class))
            }
            18 => Statement::If(self.condition(), self.block()),
            19 => Statement::Repeat(self.rng.u32(2..4), self.block()),
            20..24 => self.catch(),
            24 => Statement::Finally(self.block(), self.clean_up()),
            _ => self.task(),
        })
    }

    fn class(&mut self) -> usize {
        pick(self.rng, &self.program.classes().collect::<Vec<_>>())
    }

    /// An object as one of its supertypes, and that type.
    fn object(&mut self) -> (Expression, usize) {
        let (object, class) = match self.this.filter(|_| self.is_early || self.rng.bool()) {
            Some(class) => ("this".to_owned(), class),
            None => {
                let class = self.class();
                (format!("Main.the{}", self.name(class)), class)
            }
        };
        let seen_as = if self.rng.bool() { class } else { pick(self.rng, &self.program.supertypes(class)) };
        (format!("(({}) {object})", self.name(seen_as)), seen_as)
    }

    fn call(&mut self) -> Option<Statement> {
        let (object, seen_as) = self.object();
        let ranks = self.program.methods_of(seen_as).map(|it| it.rank).filter(|&rank| rank >= self.callable);
        let ranks: Vec<_> = ranks.collect();
        // The earlier of two leaves more to be called under it.
        let rank = *self.rng.choice(&ranks)?.min(self.rng.choice(&ranks)?);
        let target = if self.program.signatures[rank].is_static { self.name(seen_as).to_owned() } else { object };
        Some(self.call_of(target, rank))
    }

    fn call_of(&mut self, target: Expression, rank: usize) -> Statement {
        let signature = &self.program.signatures[rank];
        let arguments = signature.parameters.iter().map(|it| self.expression(it.kind)).collect();
        self.declared += 1;
        let variable = format!("result{}", self.declared);
        self.variables.extend(signature.result.map(|kind| (variable.clone(), kind)));
        Statement::Call { target, rank, arguments, variable }
    }

    fn write(&mut self) -> Option<Statement> {
        let (object, seen_as) = self.object();
        let field = self.rng.choice(self.program.fields_of(seen_as))?;
        let (object, value) = ((!field.is_static).then_some(object), self.expression(field.slot.kind));
        Some(Statement::Write { object, class: self.name(seen_as), field: field.slot, value })
    }

    fn throw(&mut self) -> Statement {
        let exception = match self.rng.u32(..6) {
            0 => Exception::Reused("FULL"),
            1 => Exception::Reused(pick(self.rng, &["FULL", "CLOSED"])),
            _ => Exception::New { class: pick(self.rng, &THROWN), message: self.expression(Kind::Text) },
        };
        let condition = if self.rng.bool() { "true".to_owned() } else { self.condition() };
        Statement::If(condition, vec![Statement::Throw(exception)])
    }

    fn catch(&mut self) -> Statement {
        let (body, handler) = (self.block(), if self.rng.bool() { self.block() } else { Vec::new() });
        let class = if self.rng.bool() { "RuntimeException" } else { pick(self.rng, &THROWN) };
        let wrap = Reaction::Wrap(pick(self.rng, &THROWN));
        let then =
            pick(self.rng, &[Reaction::Swallow, Reaction::Swallow, Reaction::Rethrow, Reaction::RethrowByHelper, wrap]);
        Statement::Catch { body, class, handler, then }
    }

    /// A tape cannot tell that `finally` has dropped an exception for another, so nothing gets out of it.
    fn clean_up(&mut self) -> Vec<Statement> {
        let body = self.block();
        vec![
            Statement::Noise,
            Statement::Catch { body, class: "RuntimeException", handler: Vec::new(), then: Reaction::Swallow },
        ]
    }

    /// It captures only its serial, so that the log knows its arguments.
    fn task(&mut self) -> Statement {
        use Awaiting::*;
        let outer = (self.this.take(), std::mem::take(&mut self.variables));
        let body = self.block();
        (self.this, self.variables) = outer;
        Statement::Task(body, pick(self.rng, &[Get, Get, Unwrap, Join, Forget, Forget, Inline]))
    }

    fn jdbc(&mut self) -> Jdbc {
        match self.rng.u32(..24) {
            0..5 => Jdbc::Insert(self.expression(Kind::Text)),
            5..7 => Jdbc::InsertLiteral,
            7 => Jdbc::InsertDuplicate,
            8 => Jdbc::Misspelt,
            9..11 => Jdbc::Batch { cleared: pick(self.rng, &[0, 0, 2]), entries: self.rng.u32(..4) },
            11..14 => Jdbc::AutoCommit(one_in(self.rng, 3)),
            14..16 => Jdbc::Commit,
            16..18 => Jdbc::Rollback,
            18..21 => Jdbc::SetSavepoint,
            21..23 => Jdbc::RollbackTo(self.rng.u32(..3)),
            _ => Jdbc::Release(self.rng.u32(..3)),
        }
    }

    fn condition(&mut self) -> Expression {
        let number = if self.rng.bool() { "Shared.SERIALS.get()".to_owned() } else { self.expression(Kind::Int) };
        format!("({number}) % {} == 0", self.rng.u32(2..4))
    }

    fn expression(&mut self, kind: Kind) -> Expression {
        let known = match self.rng.u32(..5) {
            0 | 1 => {
                let variables: Vec<_> = self.variables.iter().filter(|it| it.1 == kind).collect();
                self.rng.choice(variables).map(|it| it.0.clone())
            }
            2 => self.read(kind),
            _ => None,
        };
        known.unwrap_or_else(|| self.fresh(kind))
    }

    fn read(&mut self, kind: Kind) -> Option<Expression> {
        let (object, seen_as) = self.object();
        let fields: Vec<_> = self.program.fields_of(seen_as).into_iter().filter(|it| it.slot.kind == kind).collect();
        Some(format!("{object}.{}", self.rng.choice(fields)?.slot.name))
    }

    fn fresh(&mut self, kind: Kind) -> Expression {
        let word = format!("{:?}", pick(self.rng, &WORDS));
        match (kind, self.rng.u32(..12)) {
            (Kind::Int, 0..3) => "Shared.number".to_owned(),
            (Kind::Int, 3..6) => format!("{} + 1", self.expression(kind)),
            (Kind::Int, _) => pick(self.rng, &NUMBERS).to_string(),
            (Kind::Text, 0..2) => "Shared.text".to_owned(),
            (Kind::Text, 2..4) => format!("{word} + \" \" + {}", self.expression(kind)),
            // These two differ from run to run by chance.
            (Kind::Text, 4) => "Thread.currentThread().getName()".to_owned(),
            (Kind::Text, 5) => format!("String.valueOf({})", self.object().0),
            (Kind::Text, _) => word,
            (Kind::Secret, _) => "Shared.secret".to_owned(),
            (Kind::List, 0..4) => "Shared.list".to_owned(),
            (Kind::List, _) => format!("new ArrayList<>(Arrays.asList({word}, {}))", self.expression(Kind::Text)),
            (Kind::Object, _) => self.object().0,
        }
    }
}
