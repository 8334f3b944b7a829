//! Statuses of HTTP, as options and filters name them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::words::list;

/// Such as `404`, `5xx` or `400-499`, or several of those.
#[derive(Clone, Debug, Default)]
pub struct Statuses(Vec<RangeInclusive<u32>>);

impl Statuses {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, status: u32) -> bool {
        self.0.iter().any(|range| range.contains(&status))
    }

    pub(crate) fn add(&mut self, item: &str) -> Result<(), String> {
        let item = item.trim().to_ascii_lowercase();
        let (first, last) = item.split_once('-').unwrap_or((&item, &item));
        let end = |text: &str, filler| {
            let (text, digits) = (text.trim(), text.trim().trim_end_matches(['x', '*']));
            let number = format!("{digits}{}", str::repeat(filler, text.len() - digits.len())).parse().ok();
            number.filter(|number| text.len() == 3 && (100..600).contains(number))
        };
        let range = end(first, "0").zip(end(last, "9")).filter(|(first, last)| first <= last);
        let (first, last) = range.ok_or("expected a status such as 404, 5xx or 400-499")?;
        self.0.push(first..=last);
        Ok(())
    }
}

impl FromStr for Statuses {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut statuses = Statuses::default();
        let mut items = list(text).peekable();
        items.peek().is_none().then(|| statuses.add("")).transpose()?;
        items.try_for_each(|item| statuses.add(item))?;
        Ok(statuses)
    }
}
