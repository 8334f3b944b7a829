//! What the weaver says of one site, and what that is called in the source.

use calltape_names::{Unboxed, parameter_descriptors};
use serde::{Deserialize, Serialize};

use crate::input::Input;
use crate::kotlin::{KotlinClass, Local};
use crate::method_names::without_specialisation;
use crate::wire::{JavaField, Wire, record};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteKind {
    #[default]
    Method,
    Catch,
    Write,
    ReflectiveWrite,
    /// Through an updater, a handle or `Unsafe`. Its descriptor has the types of the expected value, of the new one and
    /// of the result, with `V` for one that it lacks.
    IndirectWrite(Operation),
    /// It makes something that can write where there is no probe, such as a setter's `MethodHandle`.
    UnseenWrites,
}

/// What an indirect write stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Store,
    /// The value, if the result is true.
    StoreIfTrue,
    /// The value, if the result is the expected one.
    Exchange,
    /// What the operator makes of the result and the value.
    Combine(Operator),
    /// What a function has made. The probe passes that as the value, and as the result whether it knows it.
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Or,
    And,
    Xor,
}

impl SiteKind {
    /// With their names in Java, and the bytes that stand for them.
    pub const ALL: [(SiteKind, &str, u8); 13] = {
        use {Operation::*, Operator::*, SiteKind::*};
        [
            (Method, "METHOD", b'm'),
            (Catch, "CATCH", b'c'),
            (Write, "WRITE", b'w'),
            (ReflectiveWrite, "REFLECTIVE_WRITE", b'r'),
            (UnseenWrites, "UNSEEN_WRITES", b'?'),
            (IndirectWrite(Store), "STORE", b'='),
            (IndirectWrite(StoreIfTrue), "STORE_IF_TRUE", b't'),
            (IndirectWrite(Exchange), "EXCHANGE", b'x'),
            (IndirectWrite(Combine(Add)), "ADD", b'+'),
            (IndirectWrite(Combine(Or)), "OR", b'|'),
            (IndirectWrite(Combine(And)), "AND", b'&'),
            (IndirectWrite(Combine(Xor)), "XOR", b'^'),
            (IndirectWrite(Update), "UPDATE", b'u'),
        ]
    };
}

impl Wire for SiteKind {
    fn read(input: &mut Input<'_>) -> Option<Self> {
        let code = u8::read(input)?;
        SiteKind::ALL.iter().find(|kind| kind.2 == code).map(|kind| kind.0)
    }

    fn in_java(name: &'static str) -> JavaField {
        JavaField { name, java_type: "SiteKind".into(), initial: None, write: "out.writeByte($.code);".into() }
    }
}

record! {
    /// A place whose probe passes an id.
    #[derive(Clone, Default, Serialize, Deserialize)]
    pub struct SiteFacts as "Site" {
        pub kind: SiteKind,
        /// Where the placeholder lies in the class file.
        pub id_offset: usize,
        /// As the source has it, once the weaving is parsed.
        pub method: String,
        pub line: u32,
        /// Of the method, or of the field that is written; `is_static` likewise.
        pub descriptor: String,
        pub is_static: bool,
        /// Its last parameter is not recorded.
        pub is_suspend: bool,
        pub captured: u8,
        /// As the class file has them. Kotlin puts a value class's name in, which may tell a secret.
        pub parameter_names: Vec<String>,
        /// Where the field is not known, this and the next name the method that is called.
        pub field_class: String,
        pub field_name: String,
        /// A method's [`crate::FlowFacts`], if `record-lines` covers its class.
        pub flow: Box<[u8]>;
        /// A mocking library has rewritten its class.
        pub is_mocked: bool,
        /// The JVM's name for the method, if that is another.
        pub mangled_method: Option<String>,
        /// Empty if they are the same.
        pub source_parameter_names: Vec<String>,
        /// One for each of the JVM's parameters, or empty if none has one.
        pub unboxed: Vec<Option<Unboxed>>,
        pub unboxed_result: Option<Unboxed>,
        /// The same for the variables of its flow.
        pub unboxed_variables: Vec<Option<Unboxed>>
    }
}

/// One short allocation in place of several. Most sites of a large application never run.
pub struct PackedFacts(Box<[u8]>);

impl PackedFacts {
    pub fn of(facts: &SiteFacts) -> Self {
        PackedFacts(postcard::to_allocvec(facts).expect("facts have no part that cannot be packed").as_slice().into())
    }

    pub fn unpack(&self) -> SiteFacts {
        postcard::from_bytes(&self.0).expect("they were packed by the same code")
    }
}

impl SiteFacts {
    /// As a stack trace or reflection gives it.
    pub fn jvm_method(&self) -> &str {
        self.mangled_method.as_ref().unwrap_or(&self.method)
    }

    pub fn shown_parameter_names(&self) -> &[String] {
        if self.source_parameter_names.is_empty() { &self.parameter_names } else { &self.source_parameter_names }
    }

    /// Whether it is the static method that has the body of a value class's method.
    pub fn is_static_twin(&self) -> bool {
        self.is_static && self.source_parameter_names.first().is_some_and(|name| name == "this")
    }

    pub fn is_suspend_lambda(&self) -> bool {
        self.is_suspend && self.method == "invokeSuspend"
    }

    pub(crate) fn read_as_in_source(&mut self, kotlin: Option<&KotlinClass<'_>>) {
        if let Some(kotlin) = kotlin.filter(|_| self.kind == SiteKind::Method) {
            let signature = kotlin.signature(&self.method, &self.descriptor);
            (self.unboxed, self.unboxed_result) = (signature.parameters, signature.result);
            if self.is_static && signature.is_of_value && !self.parameter_names.is_empty() {
                self.rename_parameter(0, "this".to_owned());
            }
        }
        self.read_names_of_locals();
        let name =
            kotlin.map_or_else(|| without_specialisation(&self.method).into(), |it| it.source_name(&self.method));
        if name != self.method {
            let name = name.into_owned();
            self.mangled_method = Some(std::mem::replace(&mut self.method, name));
        }
    }

    /// They also tell the types of a local function's parameters, which the metadata lacks.
    fn read_names_of_locals(&mut self) {
        for index in 0..self.parameter_names.len() {
            let Some(local) = Local::parse(&self.parameter_names[index]) else { continue };
            let parameters = parameter_descriptors(&self.descriptor).0;
            if let Some(unboxed) = parameters.get(index).and_then(|descriptor| local.held_as(descriptor)) {
                self.unboxed.resize(parameters.len(), None);
                self.unboxed[index] = Some(unboxed);
            }
            self.rename_parameter(index, local.name);
        }
    }

    fn rename_parameter(&mut self, index: usize, name: String) {
        if self.source_parameter_names.is_empty() {
            self.source_parameter_names = self.parameter_names.clone();
        }
        self.source_parameter_names[index] = name;
    }
}
