//! Kotlin numbers the lines of inlined code past the end of the file. Its map, in the form of JSR 45, has where each
//! came from in the stratum `Kotlin`, and the line that called it in `KotlinDebug`.

use calltape_format::definition::Frame;

#[derive(Default)]
pub struct SourceMap {
    origins: Vec<Stretch>,
    calls: Vec<Stretch>,
}

/// Lines of the class file, of which each `step` stand for one line from `start` on.
struct Stretch {
    lines: std::ops::Range<u32>,
    step: u32,
    start: Frame,
    /// It lies in the class's own source.
    is_own: bool,
}

impl SourceMap {
    pub fn parse(lines: &[String]) -> Self {
        SourceMap { origins: stratum(lines, "*S Kotlin"), calls: stratum(lines, "*S KotlinDebug") }
    }

    /// Takes a line of the class file. It gives the line of the class's source, or zero, and where inlined code came from.
    pub fn place(&self, line: u32) -> (u32, Option<Frame>) {
        let find = |stretches: &[Stretch]| {
            let Stretch { lines, step, start, is_own } = stretches.iter().find(|it| it.lines.contains(&line))?;
            Some((Frame { line: start.line + (line - lines.start) / step, ..start.clone() }, *is_own))
        };
        match (find(&self.origins), find(&self.calls)) {
            (None, _) => (line, None),
            (Some((origin, _)), Some((call, _))) => (call.line, Some(origin)),
            (Some((origin, true)), None) => (origin.line, None),
            (Some((origin, false)), None) => (0, Some(origin)),
        }
    }
}

fn stratum(lines: &[String], heading: &str) -> Vec<Stretch> {
    let section = |name: &'static str| {
        let rest = lines.iter().skip_while(move |line| *line != heading).skip_while(move |line| *line != name);
        rest.skip(1).take_while(|line| !line.starts_with('*')).collect::<Vec<_>>()
    };
    let (files, mut file) = (section("*F"), "1");
    let mut stretch = |line: &'_ String| -> Option<Stretch> {
        let (input, output) = line.split_once(':')?;
        let ((input, count), (first, step)) = (with_count(input)?, with_count(output)?);
        let (start, id) = input.split_once('#').unwrap_or((input, file));
        let mut entries =
            files.chunks_exact(2).filter_map(|it| Some((it[0].strip_prefix("+ ")?.split_once(' ')?, it[1])));
        let ((id, source_file), class) = entries.find(|((known, _), _)| *known == id)?;
        file = id;
        let (first, class): (u32, _) = (first.parse().ok()?, class.replace('/', "."));
        Some(Stretch {
            lines: first..first.checked_add(count.checked_mul(step)?)?,
            step,
            start: Frame {
                class,
                source_file: source_file.to_owned(),
                line: start.parse::<u16>().ok()?.into(),
                ..Frame::default()
            },
            is_own: id == "1",
        })
    };
    section("*L").into_iter().filter_map(&mut stretch).collect()
}

/// Splits `22,3`. The count is one if there is none.
fn with_count(text: &str) -> Option<(&str, u32)> {
    text.split_once(',').map_or(Some((text, 1)), |(rest, count)| Some((rest, count.parse().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inlined_line_has_its_call_and_its_origin() {
        let text = "SMAP\nShop.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Shop.kt\nacme/ShopKt\n+ 2 Lists.kt\nlib/ListsKt\n*L\n\
            1#1,20:1\n155#2:21\n162#2,3:22\n*S KotlinDebug\n*F\n+ 1 Shop.kt\nacme/ShopKt\n*L\n5#1:21\n7#1:22,3\n*E";
        let map = SourceMap::parse(&text.lines().map(String::from).collect::<Vec<_>>());
        let place = |line| (map.place(line).0, map.place(line).1.map(|it| (it.source_file, it.line)));
        assert_eq!(place(20), (20, None));
        assert_eq!(place(21), (5, Some(("Lists.kt".to_owned(), 155))));
        assert_eq!(place(24), (7, Some(("Lists.kt".to_owned(), 164))));
        assert_eq!(SourceMap::default().place(9), (9, None));
    }
}
