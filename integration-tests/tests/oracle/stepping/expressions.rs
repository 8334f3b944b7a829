//! Makes expressions over the locals in scope.

use fastrand::Rng;

use crate::generator::{one_in, pick};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Int,
    Long,
    Double,
    Boolean,
    Char,
    Text,
}

impl Type {
    pub const ALL: [Type; 6] = [Type::Int, Type::Long, Type::Double, Type::Boolean, Type::Char, Type::Text];

    pub fn name(self) -> &'static str {
        ["int", "long", "double", "boolean", "char", "String"][self as usize]
    }
}

/// "Aa" and "BB" have one hash, which a switch must tell apart.
pub const TEXTS: [&str; 4] = ["\"Aa\"", "\"BB\"", "\"tea\"", "\"\""];

#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub of_type: Type,
    /// A loop's counter is not, so that the loop ends.
    pub is_assignable: bool,
}

/// A loop around the code that is being made.
#[derive(Clone)]
pub struct Loop {
    pub label: String,
    pub counter: String,
    pub length: u32,
}

pub struct Scope {
    pub rng: Rng,
    pub locals: Vec<Local>,
    pub loops: Vec<Loop>,
}

impl Scope {
    /// It is simpler where it is computed often.
    pub fn value(&mut self, of_type: Type) -> String {
        self.expression(of_type, if self.passes() > 6 { 1 } else { 2 })
    }

    /// How often code here runs at most.
    pub fn passes(&self) -> u32 {
        self.loops.iter().map(|it| it.length.max(1)).product()
    }

    pub fn local(&mut self, is_fit: impl Fn(&Local) -> bool) -> Option<Local> {
        let fit: Vec<_> = self.locals.iter().filter(|local| is_fit(local)).collect();
        self.rng.choice(fit).cloned()
    }

    /// A number that is zero now and then. In a loop that is once at most, and mostly late, so that the loop gets long.
    pub fn trigger(&mut self) -> String {
        let around = if one_in(&mut self.rng, 3) { self.rng.choice(&self.loops) } else { self.loops.last() };
        match around {
            Some(Loop { counter, length, .. }) => format!("({counter} - {})", self.rng.u32(length * 3 / 4..length + 2)),
            None => format!("({} % 4)", self.atom(Type::Int)),
        }
    }

    /// An `int`, unless it throws.
    pub fn risk(&mut self) -> String {
        let (trigger, gap, number) = (self.trigger(), self.gap(), self.atom(Type::Int));
        match self.rng.u32(..9) {
            0 => format!("({number}{gap}/ {trigger})"),
            1 => format!("(int) (7L{gap}% {trigger})"),
            2 => format!("(new int[2])[{gap}1 - 1 / ({trigger} * {trigger} + 1) * 2]"),
            3 => format!("({trigger} == 0 ? null : \"pot\"){gap}.length()"),
            4 => format!("Integer{gap}.parseInt({trigger} == 0 ? \"x\" : \"7\")"),
            5 => format!("(Integer){gap}({trigger} == 0 ? (Object) \"x\" : (Object) 3)"),
            6 => format!("Math{gap}.floorMod({number}, {trigger})"),
            _ => format!("demand({gap}{trigger})"),
        }
    }

    /// Between two parts of an expression.
    fn gap(&mut self) -> &'static str {
        if one_in(&mut self.rng, 4) { "\n" } else { " " }
    }

    fn atom(&mut self, of_type: Type) -> String {
        if let Some(local) = self.local(|local| local.of_type == of_type).filter(|_| !one_in(&mut self.rng, 5)) {
            return local.name;
        }
        let constants: &[&str] = match of_type {
            Type::Int => &["1", "3", "(-7)", "1001", "2147483647"],
            Type::Long => &["0L", "(-3L)", "81985529216486895L"],
            Type::Double => &["0.0", "0.1", "(-2.5)", "1e300"],
            Type::Boolean => &["true", "false"],
            Type::Char => &["'a'", "'Z'"],
            Type::Text => &TEXTS,
        };
        pick(&mut self.rng, constants).to_owned()
    }

    fn expression(&mut self, of_type: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !one_in(&mut self.rng, 4)) else { return self.atom(of_type) };
        let (gap, one) = (self.gap(), self.expression(of_type, depth));
        let (other, number) = (self.expression(of_type, depth), self.expression(Type::Int, depth));
        match (of_type, self.rng.u32(..8)) {
            (_, 0) => format!("({}{gap}? {one}{gap}: {other})", self.expression(Type::Boolean, depth + 1)),
            (Type::Int, 1) => self.side_effect(&one),
            (Type::Int, 2) => format!("Math{gap}.max({one},{gap}{other})"),
            (Type::Long | Type::Double, 1 | 2) => format!("({one}{gap}+ {number})"),
            (Type::Double, 3) => format!("({one}{gap}/ {other})"),
            (Type::Int | Type::Long | Type::Double, _) => {
                format!("({one}{gap}{} {other})", pick(&mut self.rng, &["+", "-", "*"]))
            }
            (Type::Boolean, 1) => format!("({one}{gap}&& {other})"),
            (Type::Boolean, 2) => format!("(!{one}{gap}|| {other})"),
            (Type::Boolean, 3) => format!("\"tea\"{gap}.equals({})", self.atom(Type::Text)),
            (Type::Boolean, 4 | 5) => format!("(({number} & 1){gap}== 0)"),
            (Type::Boolean, _) => {
                let compared = pick(&mut self.rng, &[Type::Int, Type::Long, Type::Double, Type::Char]);
                format!("({}{gap}< {})", self.atom(compared), self.atom(compared))
            }
            (Type::Char, _) => format!("(char) ('a'{gap}+ ({number} & 15))"),
            (Type::Text, 1) => format!("({}{gap}? null : {one})", self.atom(Type::Boolean)),
            (Type::Text, 2 | 3) => format!("(\"n\"{gap}+ {number})"),
            (Type::Text, _) => format!("String{gap}.valueOf({})", self.atom(Type::Char)),
        }
    }

    /// A store in the middle of an expression.
    fn side_effect(&mut self, number: &str) -> String {
        match self.local(|local| local.is_assignable && local.of_type == Type::Int) {
            Some(Local { name, .. }) if self.rng.bool() => format!("({name}++)"),
            Some(Local { name, .. }) => format!("({name} = {number})"),
            None => number.to_owned(),
        }
    }
}
