//! The shape of a generated program.

/// Java that has no effect and calls nothing that is woven.
pub type Expression = String;
pub type Name = &'static str;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    Text,
    /// It only flows between parameters and fields with the program's name for a secret.
    Secret,
    List,
    Object,
}

/// A parameter or a field.
#[derive(Clone, Copy)]
pub struct Slot {
    pub name: Name,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub slot: Slot,
    pub is_static: bool,
}

/// All methods of one name have the same.
#[derive(Clone)]
pub struct Signature {
    pub name: Name,
    pub is_static: bool,
    pub parameters: Vec<Slot>,
    pub result: Option<Kind>,
}

#[derive(Clone)]
pub struct Method {
    /// Its place among the program's signatures. It only calls later ones, and the one that it overrides.
    pub rank: usize,
    /// An abstract method has none.
    pub body: Option<Body>,
}

#[derive(Clone, Default)]
pub struct Body {
    pub statements: Vec<Statement>,
    pub result: Option<Expression>,
}

#[derive(Clone, Default)]
pub struct Type {
    pub name: Name,
    pub is_interface: bool,
    pub parent: Option<usize>,
    pub interfaces: Vec<usize>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub constructor: Body,
}

#[derive(Clone)]
pub enum Statement {
    Call {
        target: Expression,
        rank: usize,
        arguments: Vec<Expression>,
        variable: String,
    },
    /// Stores a new object in `Main`'s field for its class.
    New(Name),
    /// `class` is the one that the field is named through. A static field has no object.
    Write {
        object: Option<Expression>,
        class: Name,
        field: Slot,
        value: Expression,
    },
    If(Expression, Vec<Statement>),
    Repeat(u32, Vec<Statement>),
    Throw(Exception),
    Catch {
        body: Vec<Statement>,
        class: Name,
        handler: Vec<Statement>,
        then: Reaction,
    },
    /// The second part throws nothing.
    Finally(Vec<Statement>, Vec<Statement>),
    Task(Vec<Statement>, Awaiting),
    Connect,
    Jdbc(Jdbc),
    Noise,
}

#[derive(Clone)]
pub enum Exception {
    New {
        class: Name,
        message: Expression,
    },
    /// One of `Main`'s constants.
    Reused(Name),
}

#[derive(Clone, Copy)]
pub enum Reaction {
    Swallow,
    Rethrow,
    RethrowByHelper,
    Wrap(Name),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaiting {
    Get,
    /// `get`, and the cause of its exception is thrown.
    Unwrap,
    /// Through a `CompletableFuture`.
    Join,
    /// Nothing reads its outcome.
    Forget,
    /// A `FutureTask` runs it on the same thread, and keeps its exception.
    Inline,
}

#[derive(Clone)]
pub enum Jdbc {
    Insert(Expression),
    InsertLiteral,
    InsertDuplicate,
    Misspelt,
    /// It clears the batch after so many entries, and then adds so many.
    Batch {
        cleared: u32,
        entries: u32,
    },
    AutoCommit(bool),
    Commit,
    Rollback,
    SetSavepoint,
    /// Each takes a number that picks one of the savepoints.
    RollbackTo(u32),
    Release(u32),
}

#[derive(Clone)]
pub struct Input {
    pub text: String,
    pub secret: String,
    pub number: u32,
    pub list: Vec<String>,
}

#[derive(Default)]
pub struct Program {
    pub package: String,
    pub signatures: Vec<Signature>,
    /// Each stands after its supertypes.
    pub types: Vec<Type>,
    pub main: Body,
}

impl Program {
    pub fn classes(&self) -> impl Iterator<Item = usize> {
        (0..self.types.len()).filter(|&index| !self.types[index].is_interface)
    }

    /// The type itself comes first.
    pub fn supertypes(&self, index: usize) -> Vec<usize> {
        let direct = self.types[index].parent.iter().chain(&self.types[index].interfaces);
        std::iter::once(index).chain(direct.flat_map(|&it| self.supertypes(it))).collect()
    }

    /// Those that it declares or inherits.
    pub fn methods_of(&self, index: usize) -> impl Iterator<Item = &Method> {
        self.supertypes(index).into_iter().flat_map(|it| &self.types[it].methods)
    }

    pub fn fields_of(&self, index: usize) -> Vec<Field> {
        self.supertypes(index).into_iter().flat_map(|it| self.types[it].fields.clone()).collect()
    }
}
