//! Enough of a class file to tell its name and its texts, and whether it has the code that a loaded class runs.

use std::collections::{HashMap, HashSet};

use crate::input::Input;
use calltape_names::from_modified_utf8;

const UTF8: u8 = 1;
const STRING: u8 = 8;
const METHOD_HANDLE: u8 = 15;
/// A method handle names a method, which names a class, which has a name.
const MAX_NESTING: u8 = 4;

pub struct ClassFile<'a> {
    constants: Constants<'a>,
    /// With slashes.
    pub name: String,
    /// All that follows the name.
    rest: &'a [u8],
}

/// As JVMTI gives it. The JVM has merged the constants of all versions of the class, and renumbered the operands.
pub struct RunningCode {
    pub constant_count: u16,
    pub constants: Vec<u8>,
    /// By name and descriptor.
    pub methods: HashMap<String, Vec<u8>>,
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut input = Input(bytes.get(8..)?);
        let constants = Constants::parse(input.short()?, &mut input)?;
        let (_access, class) = (input.short()?, input.short()?);
        let name = constants.text(Input(constants.get(class)?.1).short()?)?;
        Some(ClassFile { constants, name, rest: input.0 })
    }

    /// All in its constant pool: names, descriptors and literals.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.constants.0.iter().filter(|(tag, _)| *tag == UTF8).map(|(_, text)| from_modified_utf8(text))
    }

    /// Nothing if either cannot be read.
    pub fn has(&self, running: &RunningCode) -> Option<bool> {
        let constants = Constants::parse(running.constant_count, &mut Input(&running.constants))?;
        for (method, code) in self.methods()? {
            if self.constants.spell_code(code)? != constants.spell_code(running.methods.get(&method)?)? {
                return Some(false);
            }
        }
        Some(constants.bootstrap_arguments().is_subset(&self.constants.bootstrap_arguments()))
    }

    /// Those that have code.
    fn methods(&self) -> Option<Vec<(String, &'a [u8])>> {
        let (mut input, mut methods) = (Input(self.rest), Vec::new());
        let (_superclass, interfaces) = (input.short()?, input.short()?);
        input.bytes(2 * usize::from(interfaces))?;
        for _fields_then_methods in 0..2 {
            for _ in 0..input.short()? {
                let (_access, name, descriptor) = (input.short()?, input.short()?, input.short()?);
                for _ in 0..input.short()? {
                    let (kind, length) = (input.short()?, input.int()?);
                    let mut attribute = Input(input.bytes(length as usize)?);
                    if self.constants.text(kind)? == "Code" {
                        let (_stack_and_locals, length) = (attribute.int()?, attribute.int()?);
                        let method = self.constants.text(name)? + &self.constants.text(descriptor)?;
                        methods.push((method, attribute.bytes(length as usize)?));
                    }
                }
            }
        }
        Some(methods)
    }
}

/// Each one's tag and contents, by index.
struct Constants<'a>(Vec<(u8, &'a [u8])>);

impl<'a> Constants<'a> {
    fn parse(count: u16, input: &mut Input<'a>) -> Option<Self> {
        const UNUSED: (u8, &[u8]) = (0, &[]);
        let mut constants = vec![UNUSED];
        while constants.len() < count.into() {
            let [tag] = input.array()?;
            let length = match tag {
                UTF8 => input.short()?.into(),
                7 | STRING | 16 | 19 | 20 => 2,
                METHOD_HANDLE => 3,
                3 | 4 | 9..=12 | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return None,
            };
            constants.push((tag, input.bytes(length)?));
            constants.extend(matches!(tag, 5 | 6).then_some(UNUSED));
        }
        Some(Constants(constants))
    }

    fn get(&self, index: u16) -> Option<(u8, &'a [u8])> {
        self.0.get(usize::from(index)).copied()
    }

    fn text(&self, index: u16) -> Option<String> {
        self.get(index).filter(|&(tag, _)| tag == UTF8).map(|(_, text)| from_modified_utf8(text))
    }

    /// The same bytes for the same constant in any pool.
    fn spell(&self, index: u16, nesting: u8) -> Option<Vec<u8>> {
        let (tag, contents) = self.get(index).filter(|_| nesting < MAX_NESTING)?;
        let (plain, indices) = match tag {
            UTF8..=6 => (contents, &[][..]),
            METHOD_HANDLE => contents.split_at(1),
            // The first is the number of a bootstrap method.
            17 | 18 => (&[][..], &contents[2..]),
            _ => (&[][..], contents),
        };
        let mut spelt = [&[tag], plain].concat();
        for index in indices.chunks(2) {
            spelt.extend(self.spell(Input(index).short()?, nesting + 1)?);
        }
        Some(spelt)
    }

    /// JVMTI does not show what an `invokedynamic` passes. These are what method references and concatenations do.
    fn bootstrap_arguments(&self) -> HashSet<Vec<u8>> {
        const RECIPES_ARGUMENT: u8 = 1;
        let candidates = (0..=u16::MAX).zip(&self.0).filter(|(_, (tag, _))| matches!(*tag, STRING | METHOD_HANDLE));
        let spelt = candidates.filter_map(|(index, _)| self.spell(index, 0));
        spelt.filter(|spelt| spelt[0] == METHOD_HANDLE || spelt[2..].contains(&RECIPES_ARGUMENT)).collect()
    }

    /// Each instruction in a form that depends neither on the pool nor on whether an `ldc` had to be widened.
    fn spell_code(&self, code: &[u8]) -> Option<Vec<Vec<u8>>> {
        const LDC: u8 = 0x12;
        let (mut starts, mut end) = (Vec::new(), 0);
        while end < code.len() {
            starts.push(end);
            end += instruction_length(code, end)?;
        }
        let spell = |&start: &usize| {
            let (&opcode, operands) = code.get(start..start + instruction_length(code, start)?)?.split_first()?;
            let target = |offset: isize| starts.binary_search(&start.checked_add_signed(offset)?).ok();
            let (opcode, operands) = match opcode {
                LDC => (LDC, self.spell(operands[0].into(), 0)?),
                0x13 => (LDC, self.spell(Input(operands).short()?, 0)?),
                0x14 | 0xb2..=0xbb | 0xbd | 0xc0 | 0xc1 | 0xc5 => (opcode, self.spell(Input(operands).short()?, 0)?),
                0x99..=0xa8 | 0xc6 | 0xc7 => {
                    (opcode, target((Input(operands).short()? as i16).into())?.to_be_bytes().into())
                }
                TABLE_SWITCH | LOOKUP_SWITCH => {
                    let mut spelt = Vec::new();
                    for (place, word) in operands[operands.len() % 4..].chunks(4).enumerate() {
                        let word = Input(word).int()? as i32 as isize;
                        let is_offset = place == 0 || place > 2 && (opcode == TABLE_SWITCH || place % 2 == 1);
                        spelt.extend(if is_offset { target(word)?.to_be_bytes() } else { word.to_be_bytes() });
                    }
                    (opcode, spelt)
                }
                _ => (opcode, operands.to_vec()),
            };
            Some([vec![opcode], operands].concat())
        };
        starts.iter().map(spell).collect()
    }
}

const TABLE_SWITCH: u8 = 0xaa;
const LOOKUP_SWITCH: u8 = 0xab;

/// By chapter 6 of the JVM's specification.
fn instruction_length(code: &[u8], start: usize) -> Option<usize> {
    const IINC: u8 = 0x84;
    const WIDE: u8 = 0xc4;
    let table = (start + 1).next_multiple_of(4);
    let word = |place: usize| Some(i64::from(Input(code.get(table + 4 * place..)?).int()? as i32));
    let switch_of = |words: i64| Some(table - start + 4 * usize::try_from(words).ok()?);
    Some(match code[start] {
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc => 2,
        0x11 | 0x13 | 0x14 | IINC | 0x99..=0xa8 | 0xb2..=0xb8 | 0xbb | 0xbd | 0xc0 | 0xc1 | 0xc6 | 0xc7 => 3,
        WIDE if code.get(start + 1) == Some(&IINC) => 6,
        WIDE | 0xc5 => 4,
        0xb9 | 0xba | 0xc8 | 0xc9 => 5,
        TABLE_SWITCH => switch_of(4 + word(2)? - word(1)?)?,
        LOOKUP_SWITCH => switch_of(2 + 2 * word(1)?)?,
        _ => 1,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Constant 2 is the first string, 4 the second, and so on.
    fn pool(strings: &[&str]) -> Vec<u8> {
        let pair = |(index, text): (usize, &&str)| {
            [&[UTF8, 0, text.len() as u8], text.as_bytes(), &[STRING, 0, 2 * index as u8 + 1]].concat()
        };
        strings.iter().enumerate().flat_map(pair).collect()
    }

    fn with_constants<T>(strings: &[&str], work: impl FnOnce(Constants<'_>) -> T) -> T {
        work(Constants::parse(2 * strings.len() as u16 + 1, &mut Input(&pool(strings))).unwrap())
    }

    #[test]
    fn code_differs_by_its_constants_and_targets_and_not_by_their_numbers() {
        const IFEQ: u8 = 0x99;
        let spelt = |strings: &[&str], code: &[u8]| with_constants(strings, |it| it.spell_code(code).unwrap());
        let original = spelt(&["a"], &[IFEQ, 0, 5, 0x12, 2, 0xb0]);
        assert_eq!(original, spelt(&["b", "a"], &[IFEQ, 0, 6, 0x13, 0, 4, 0xb0]), "a widened ldc");
        assert_ne!(original, spelt(&["b", "a"], &[IFEQ, 0, 5, 0x12, 2, 0xb0]), "another string");
        assert_ne!(original, spelt(&["a"], &[IFEQ, 0, 3, 0x12, 2, 0xb0]), "another target");
    }

    #[test]
    fn only_a_recipe_is_taken_for_the_argument_of_a_concatenation() {
        let arguments = |strings: &[&str]| with_constants(strings, |it| it.bootstrap_arguments());
        assert_eq!(arguments(&["plain", "total: \u{1}"]), arguments(&["total: \u{1}"]));
        assert_ne!(arguments(&["sum: \u{1}"]), arguments(&["total: \u{1}"]));
    }
}
