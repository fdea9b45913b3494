//! JSON Lines, and JSON that is an array of objects. A nested key is a column such as `a.b`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use sought_core::Names;

use super::blocks::{self, Records, TextBlock};
use super::source::Source;
use super::{Block, Fault, Row, Visit, share_out};

/// Keys that are data, such as ids, would otherwise make every row as wide as the file is long.
const MOST_KEYS: usize = 4096;
const DEEPEST: usize = 8;

pub struct JsonLayout {
    shape: Shape,
    keys: Names,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Lines,
    Array,
    /// Objects one after another, each over several lines.
    Stream,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

type Object<'a> = IndexMap<Text<'a>, &'a RawValue, foldhash::fast::RandomState>;
type Members<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

impl JsonLayout {
    pub fn recognise(head: &str) -> Option<Self> {
        let (first, rest) = head.trim_start().split_at_checked(1)?;
        let shape = match (first, rest.trim_start().chars().next()?) {
            ("[", '{' | ']') => Shape::Array,
            ("{", '"' | '}') if rest.lines().next()?.trim().is_empty() => Shape::Stream,
            ("{", '"' | '}') => Shape::Lines,
            _ => return None,
        };
        Some(Self { shape, keys: Names::default() })
    }

    /// Reads the whole file for its keys, because the last row may be the first to use one.
    pub(super) fn with_keys_of(mut self, source: &Source) -> Result<Self, Fault> {
        let blocks = blocks::of_text(source, &self, &|_, _| {})?;
        let found = share_out(blocks, |(keys, malformed): &mut (Names, Option<Fault>), block| {
            let located = |fault: Fault| (fault.line, fault);
            let Block::Text(block) = block.map_err(located)? else { return Ok(()) };
            let read = self.objects(&block, |line, members| {
                match members {
                    Ok(members) => members.iter().for_each(|(key, _)| _ = keys.intern(key)),
                    Err((_, problem)) => _ = malformed.get_or_insert(Fault::at(line, problem)),
                }
                ControlFlow::Continue(())
            });
            read.map_err(located)
        });
        let found = found.map_err(|(_, fault)| fault)?;
        let keys: BTreeSet<&str> = found.iter().flat_map(|(keys, _)| keys.iter()).collect();
        // With no columns the file would pass for an empty one.
        let malformed = found.iter().filter_map(|(_, fault)| fault.as_ref()).min_by_key(|fault| fault.line);
        if let Some(fault) = malformed.filter(|_| keys.is_empty()) {
            return Err(Fault::at(fault.line, &fault.problem));
        }
        if keys.len() > MOST_KEYS {
            return Err(Fault::at(1, "the objects have more different keys than the limit of 4,096"));
        }
        for key in keys {
            self.keys.push(key);
        }
        Ok(self)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter()
    }

    pub(super) fn rows(&self, block: &TextBlock, visit: &mut Visit) -> Result<(), Fault> {
        self.objects(block, |line, members| match members {
            Ok(members) => {
                let mut cells = vec![""; self.keys.len()];
                for (key, value) in members {
                    if let Some(column) = self.keys.find(key) {
                        cells[column as usize] = value;
                    }
                }
                visit(&Row { line, cells: &cells, malformed: None })
            }
            Err((text, problem)) => visit(&Row { line, cells: &[text], malformed: Some(&problem) }),
        })
    }

    /// Visits each object's members, or a line that is no object with what is wrong with it.
    fn objects<'a>(
        &self,
        block: &'a TextBlock,
        mut visit: impl FnMut(u64, Result<&Members<'a>, (&'a str, String)>) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        let text = block.text()?;
        let (mut members, mut line, mut start) = (Members::new(), block.first_line, 0);
        let between = |c: char| c.is_ascii_whitespace() || (self.shape != Shape::Lines && "[,]".contains(c));
        loop {
            let rest = text[start..].trim_start_matches(between);
            line += block.lines_in(start..text.len() - rest.len());
            start = text.len() - rest.len();
            if rest.is_empty() {
                break;
            }
            let length = match self.shape {
                Shape::Lines => rest.find('\n'),
                _ => object_ends(rest.as_bytes()).next(),
            };
            let object = &rest[..length.unwrap_or(rest.len())];
            members.clear();
            let read = flatten("", object, 0, &mut members);
            let read = read.map(|()| &members).map_err(|error| (object, not_an_object(&error)));
            if visit(line, read).is_break() {
                return Ok(());
            }
            line += block.lines_in(start..start + object.len());
            start += object.len();
        }
        if self.shape == Shape::Array && block.is_last && !text.trim_end().ends_with(']') {
            return Err(Fault::at(line, "the file ends before its array does"));
        }
        Ok(())
    }
}

impl Records for JsonLayout {
    fn whole(&self, bytes: &[u8]) -> usize {
        match self.shape {
            Shape::Lines => memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1),
            _ => object_ends(bytes).last().unwrap_or(0),
        }
    }
}

/// The place after each outermost object.
fn object_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let (mut depth, mut in_text, mut escaped) = (0i64, false, false);
    (1..).zip(bytes).filter_map(move |(end, byte)| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_text = !in_text,
            b'{' if !in_text => depth += 1,
            b'}' if !in_text => {
                depth -= 1;
                return (depth == 0).then_some(end);
            }
            _ => {}
        }
        None
    })
}

/// Numbers keep their spelling, so that a long numeric id loses no digit.
fn flatten<'a>(
    prefix: &str,
    object: &'a str,
    depth: usize,
    members: &mut Members<'a>,
) -> serde_json::Result<()> {
    for (Text(key), value) in serde_json::from_str::<Object>(object)? {
        let key = if prefix.is_empty() { key } else { format!("{prefix}.{key}").into() };
        match value.get() {
            "null" => members.push((key, "".into())),
            nested if nested.starts_with('{') && depth < DEEPEST => {
                flatten(&key, nested, depth + 1, members)?
            }
            text if text.starts_with('"') => members.push((key, serde_json::from_str::<Text>(text)?.0)),
            other => members.push((key, other.into())),
        }
    }
    Ok(())
}

fn not_an_object(error: &serde_json::Error) -> String {
    let message = error.to_string();
    // The parser counts lines from the start of the object, which would mislead.
    format!("this is not a JSON object: {}", message.split(" at line ").next().unwrap_or_default())
}
